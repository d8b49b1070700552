@tool
extends RefCounted
## What the 2D and 3D nodes share: a frame of the pendulum among the bodies near it. Vectors here
## lie in the pendulum's plane, with y up, and places count from its pivot.

const Settings := preload("settings.gd")
const PLANES_PER_BALL := 8
## A ball looks for bodies this share of the pendulum's length beyond where its speed can take it.
const LOOK_AHEAD := 0.05
## A body that is almost parallel to the plane cannot stop a motion within it.
const LEAST_SLOPE := 0.2

var settings: Settings
## The angle of the node's own downward axis, which counts whole turns.
var heading := 0.0

var _node: Node
var _latest_warning := ""


func _init(node: Node, defaults: Dictionary) -> void:
	_node = node
	settings = Settings.new(defaults)


func restart(new_heading: float) -> void:
	heading = new_heading
	var angles: Array[float] = [_node.start_angle1, _node.start_angle2]
	settings.rebuild(_node.formula, _node.rods, angles, heading)
	_latest_warning = ""
	warn(settings.problem)


## The pivot, the elbow and the tip.
func joints() -> PackedVector2Array:
	var state := settings.system.get_state()
	var places := PackedVector2Array([Vector2.ZERO])
	for i in 2:
		places.append(places[i] + Vector2(sin(state[i]), -cos(state[i])) * _length(i))
	return places


## Gives [method DPendSystem.carry]'s result, with the [code]body[/code] of each touch.
func take_frame(move: Vector2, new_heading: float, duration: float) -> Dictionary:
	if settings.problem:
		return {"error": settings.problem}
	warn(settings.apply_changes(heading))
	var turn := angle_difference(heading, new_heading)
	turn = 0.0 if is_zero_approx(turn) else turn
	var surfaces := PackedFloat64Array()
	var bodies := [] if Engine.is_editor_hint() else _find_surfaces(move, duration, surfaces)
	var frame := settings.system.carry(move.x, move.y, turn, duration, surfaces)
	if frame.has("error"):
		warn(frame.error)
		return frame
	heading += turn
	for touch: Dictionary in frame.touches:
		touch.body = bodies[touch.surface]
	for impact: Dictionary in frame.impacts:
		_node.stop_hit.emit(impact.joint, absf(impact.impulse))
	return frame


func warn(message: String) -> void:
	if message and message != _latest_warning:
		_latest_warning = message
		if not Engine.is_editor_hint():
			push_warning("%s: %s" % [_node.name, message])
	if message or Engine.is_editor_hint():
		_node.update_configuration_warnings()


func warnings() -> PackedStringArray:
	return [_latest_warning] if _latest_warning else []


## The bodies that carry the node, which it does not hit.
func carriers() -> Array[RID]:
	var found: Array[RID] = []
	var above := _node.get_parent()
	while above:
		if above is CollisionObject2D or above is CollisionObject3D:
			found.append(above.get_rid())
		above = above.get_parent()
	return found


## Each body within the sphere or circle of [param query], with the pairs of points at which that
## overlaps it: first the sphere's deepest, and then the body's nearest.
func overlaps(space: Object, query: Object) -> Array[Dictionary]:
	var ignored := carriers()
	query.exclude = ignored
	query.collision_mask = _node.collision_mask
	var bodies := {}
	for hit: Dictionary in space.intersect_shape(query):
		bodies[hit.rid] = hit.collider
	var found: Array[Dictionary] = []
	for rid: RID in bodies:
		var others: Array[RID] = ignored.duplicate()
		others.append_array(bodies.keys().filter(func(other: RID) -> bool: return other != rid))
		query.exclude = others
		var points: Array = space.collide_shape(query)
		for n in range(0, points.size(), 2):
			found.append({"body": bodies[rid], "rid": rid, "from": points[n], "to": points[n + 1]})
	return found


func _length(link: int) -> float:
	return settings.system.get_parameter("l%d" % (link + 1))


func _find_surfaces(move: Vector2, duration: float, surfaces: PackedFloat64Array) -> Array:
	var state := settings.system.get_state()
	var places := joints()
	var speed := _length(0) * absf(state[2]) + _length(1) * absf(state[3])
	var travel := 2 * (speed * duration + move.length()) + LOOK_AHEAD * (_length(0) + _length(1))
	var bodies := []
	for link in 2:
		var radius: float = _node.elbow_radius if link == 0 else _node.tip_radius
		var planes: Array = _node.planes_near(places[link + 1], radius + travel)
		planes = planes.filter(
			func(plane: Dictionary) -> bool: return plane.normal.length() > LEAST_SLOPE
		)
		planes.sort_custom(
			func(a: Dictionary, b: Dictionary) -> bool: return a.distance < b.distance
		)
		for plane: Dictionary in planes.slice(0, PLANES_PER_BALL):
			var gap: float = (plane.distance - radius) / plane.normal.length()
			var point: Vector2 = places[link + 1] - plane.normal.normalized() * (gap + radius)
			surfaces.append_array([point.x, point.y, plane.normal.x, plane.normal.y])
			surfaces.append_array([plane.velocity.x, plane.velocity.y])
			surfaces.append_array(
				_combine_materials(plane.body) + [radius, link + 1, _length(link)]
			)
			bodies.append(plane.body)
	return bodies


## The restitution and the friction, by the engine's own rule.
func _combine_materials(body: Object) -> Array:
	var material: PhysicsMaterial = body.get("physics_material_override") if body else null
	if material == null:
		return [_node.bounce, _node.surface_friction]
	var bounce: float = _node.bounce + (-material.bounce if material.absorbent else material.bounce)
	var lesser := minf(_node.surface_friction, material.friction)
	return [clampf(bounce, 0, 1), material.friction if material.rough else lesser]
