"""Bringing a robot in from MuJoCo."""
