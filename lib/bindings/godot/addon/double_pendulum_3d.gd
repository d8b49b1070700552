@tool
class_name DoublePendulum3D
extends Node3D
## A double pendulum that hangs from this node in its xy plane, and hits the scene's bodies.

## A ball struck a body at [param point], at [param speed]. [param impulse] is that on the ball.
signal impact(body: Object, point: Vector3, impulse: Vector3, speed: float)
## Joint 1 or 2 struck one of its stops.
signal stop_hit(joint: int, impulse: float)

const Swing := preload("swing.gd")

## These are posed at the pivot and at the elbow. A link runs down a node's y axis.
@export var link1: Node3D
@export var link2: Node3D
## Or two bones of this are, by name. A link runs up a bone's y axis.
@export var skeleton: Skeleton3D
@export var bone1 := ""
@export var bone2 := ""
## Whether it swings in the editor.
@export var preview := false:
	set(value):
		preview = value
		_edited()
## From the node's own downward axis, counter-clockwise.
@export_range(-180, 180, 0.1, "radians_as_degrees") var start_angle1 := 0.0:
	set(value):
		start_angle1 = value
		_edited()
@export_range(-180, 180, 0.1, "radians_as_degrees") var start_angle2 := 0.0:
	set(value):
		start_angle2 = value
		_edited()
## Uniform rods, in place of point masses.
@export var rods := false:
	set(value):
		rods = value
		_edited()
## Further forces, in dpend's formula language.
@export_multiline var formula := "":
	set(value):
		formula = value
		if is_inside_tree() and not Engine.is_editor_hint():
			_swing.warn(system.set_formula(formula))
		_edited()
		notify_property_list_changed()
@export_group("Collision")
@export_flags_3d_physics var collision_mask := 1
@export_range(0, 1, 0.001, "or_greater", "suffix:m") var elbow_radius := 0.04
@export_range(0, 1, 0.001, "or_greater", "suffix:m") var tip_radius := 0.12
@export_range(0, 1) var bounce := 0.2
@export_range(0, 2) var surface_friction := 0.6

## The library's own handle.
var system: DPendSystem:
	get:
		return _swing.settings.system
## What the pendulum gave to its parent in the latest frame.
var pivot_impulse := Vector3.ZERO

var _swing := Swing.new(self, {"l1": 0.6, "l2": 0.6, "gravity": _gravity()})
var _pivot := Vector3.ZERO
var _ball := SphereShape3D.new()
var _sketch: MeshInstance3D


static func _gravity() -> float:
	return ProjectSettings.get_setting("physics/3d/default_gravity")


func _ready() -> void:
	restart()


func _physics_process(delta: float) -> void:
	if preview or not Engine.is_editor_hint():
		step(delta)


func _get_property_list() -> Array[Dictionary]:
	return _swing.settings.properties("m")


func _get(property: StringName) -> Variant:
	return _swing.settings.read(property) if _swing.settings.owns(property) else null


func _set(property: StringName, value: Variant) -> bool:
	if not _swing.settings.owns(property):
		return false
	_swing.settings.write(property, value)
	_edited()
	return true


func _property_can_revert(property: StringName) -> bool:
	return _swing.settings.is_given(property)


func _property_get_revert(_property: StringName) -> Variant:
	return null


func _get_configuration_warnings() -> PackedStringArray:
	return _swing.warnings()


## Starts again from the properties, at rest.
func restart() -> void:
	teleport()
	_swing.restart(_heading())
	_pose()


## Call this after moving the node by a jump, so that the links feel no jolt.
func teleport() -> void:
	_pivot = global_position


## One frame, in which the pivot gets to where the node now is. The physics process calls it.
func step(duration: float) -> void:
	_swing.settings.tilt(_upward().length())
	var start := _pivot
	var frame := _swing.take_frame(_to_plane(global_position - start), _heading(), duration)
	_pivot = global_position
	pivot_impulse = _from_plane(frame.get("pivot_impulse", Vector2.ZERO))
	_pose()
	for touch: Dictionary in frame.get("touches", []):
		var point := start + _from_plane(touch.point)
		var impulse := _from_plane(touch.impulse)
		if touch.body is RigidBody3D:
			touch.body.apply_impulse(-impulse, point - touch.body.global_position)
		if touch.speed > 0:
			impact.emit(touch.body, point, impulse, touch.speed)


## The pivot, the elbow and the tip, in the world.
func get_joints() -> Array[Vector3]:
	var places: Array[Vector3] = []
	for joint in _swing.joints():
		places.append(_pivot + _from_plane(joint))
	return places


## Strikes link 1 or 2, at the distance [param at] from its joint.
func apply_impulse(link: int, at: float, impulse: Vector3) -> void:
	var within := _to_plane(impulse)
	_swing.warn(system.apply_impulse(link, at, within.x, within.y))


## All that [method restore] needs to go on from here, with the same bits.
func save() -> Dictionary:
	return {"snapshot": system.save(), "pivot": _pivot, "heading": _swing.heading}


func restore(saved: Dictionary) -> void:
	var refusal := system.restore(saved.get("snapshot", PackedByteArray()))
	_swing.warn(refusal)
	if not refusal:
		_pivot = saved.get("pivot", _pivot)
		_swing.heading = saved.get("heading", _swing.heading)
		_pose()


## The tangent planes of the bodies within [param reach] of a place in the pendulum's plane.
func planes_near(place: Vector2, reach: float) -> Array[Dictionary]:
	var centre := _pivot + _from_plane(place)
	var query := PhysicsShapeQueryParameters3D.new()
	_ball.radius = reach
	query.shape = _ball
	query.transform.origin = centre
	var planes := _swing.overlaps(get_world_3d().direct_space_state, query)
	for plane in planes:
		var normal: Vector3 = (plane.to - plane.from).normalized()
		var body := PhysicsServer3D.body_get_direct_state(plane.rid)
		plane.normal = _to_plane(normal)
		plane.distance = normal.dot(centre - plane.to)
		plane.velocity = _to_plane(
			body.get_velocity_at_local_position(plane.to - body.transform.origin)
		)
	return planes


func _edited() -> void:
	if Engine.is_editor_hint() and is_inside_tree():
		restart()


## Gravity's share that lies in the plane.
func _upward() -> Vector3:
	return Vector3.UP.slide(global_basis.z.normalized())


## The plane's own axes: level, upward, and the node's z.
func _plane() -> Basis:
	var up := global_basis.y if _upward().is_zero_approx() else _upward()
	return Basis.looking_at(global_basis.z, up.normalized(), true)


func _heading() -> float:
	var down := _to_plane(-global_basis.y)
	return atan2(down.x, -down.y)


func _to_plane(vector: Vector3) -> Vector2:
	var within := vector * _plane()
	return Vector2(within.x, within.y)


func _from_plane(vector: Vector2) -> Vector3:
	return _plane() * Vector3(vector.x, vector.y, 0)


func _pose() -> void:
	var joints := get_joints()
	if Engine.is_editor_hint():
		_outline(joints)
		return
	var state := system.get_state()
	for i in 2:
		var pose := Transform3D(_plane() * Basis(Vector3.BACK, state[i]), joints[i])
		var link := link1 if i == 0 else link2
		if link:
			link.global_transform = pose.scaled_local(link.global_basis.get_scale())
		var bone := skeleton.find_bone(bone1 if i == 0 else bone2) if skeleton else -1
		if bone >= 0:
			var turned := pose.rotated_local(Vector3.BACK, PI)
			skeleton.set_bone_global_pose(bone, skeleton.global_transform.affine_inverse() * turned)


func _outline(joints: Array[Vector3]) -> void:
	if _sketch == null:
		_sketch = MeshInstance3D.new()
		_sketch.mesh = ImmediateMesh.new()
		add_child(_sketch, false, INTERNAL_MODE_BACK)
	var lines: ImmediateMesh = _sketch.mesh
	lines.clear_surfaces()
	lines.surface_begin(Mesh.PRIMITIVE_LINE_STRIP)
	for joint in joints:
		lines.surface_add_vertex(global_basis.inverse() * (joint - _pivot))
	lines.surface_end()
