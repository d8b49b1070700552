import pytest
from project import copy_project, run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A Git repository of the project as it stands, with a space in its path."""
    copy = copy_project(tmp_path_factory.mktemp("repository") / "a clone")
    identity = ("-c", "user.name=dpend", "-c", "user.email=", "-c", "commit.gpgsign=false")
    run("git", "init", "--initial-branch=main", cwd=copy)
    run("git", "add", "--force", ".", cwd=copy)
    run("git", *identity, "commit", "--message=Copy the project", cwd=copy)
    return copy


@pytest.fixture(scope="session")
def prints_theta1():
    """Checks a program's output against the `default` row of the reference trajectories."""

    def check(*command, **options):
        assert float(run(*command, **options)) == pytest.approx(0.43248633775803674, abs=5e-11)

    return check
