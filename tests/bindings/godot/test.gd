extends SceneTree
## Runs the add-on in the engine, within the demo project. expected.json comes from frames.c.

const FRAME := 1.0 / 60

var _passed := 0
var _failed := 0
var _expected: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://expected.json"))
var _stage: Node


func _initialize() -> void:
	await process_frame
	for method in get_method_list():
		if method.name.begins_with("test_"):
			_stage = Node.new()
			root.add_child(_stage)
			await call(method.name)
			_stage.free()
	print("%d passed, %d failed" % [_passed, _failed])
	quit(1 if _failed else 0)


func test_the_bits_of_c() -> void:
	var node := _windy_pendulum()
	for frame in 600:
		node.position.x += 2 if frame % 50 < 25 else -2
		node.step(FRAME)
	_expect(_bits(node.system) == _expected.free, "a node has the bits of C")
	node.restart()
	for frame in 600:
		var ground := [0, -90, 0, 1, 0, 0, 0.5, 0.25, 12, 0, 0]
		node.system.carry(2 if frame % 50 < 25 else -2, 0, 0, FRAME, ground)
	_expect(_bits(node.system) == _expected.floor, "so does a system on a floor")


func test_a_ball_comes_to_lie_on_a_body_and_rolls_back() -> void:
	var ground := _add_box_2d(StaticBody2D.new(), Vector2(0, 140), Vector2(900, 100))
	var node := _add(DoublePendulum2D.new(), {"start_angle1": 1.5, "start_angle2": 2.0, "drag1": 3})
	node.link2 = _add(Node2D.new(), {})
	var struck := []
	node.impact.connect(func(body: Object, point: Vector2, _i, _s): struck.append([body, point.y]))
	await _frames(10)
	var saved: Dictionary = node.save()
	var lowest := 0.0
	for frame in 400:
		await physics_frame
		lowest = maxf(lowest, node.get_joints()[2].y)
	var end := _bits(node.system)
	_expect(struck and struck[0][0] == ground and absf(struck[0][1] - 90) < 0.5, "it is heard")
	_expect(absf(lowest - 78) < 0.12, "the ball neither sinks nor floats: %f" % lowest)
	_expect(node.system.get_state()[3] == 0, "it comes to rest")
	_expect(node.link2.to_global(Vector2(0, 60)).distance_to(node.get_joints()[2]) < 1e-3, "posed")
	node.restore(saved)
	await _frames(400)
	_expect(_bits(node.system) == end, "it rolls back")


# The case free-cart of tests/data/states.csv.
func test_a_system_on_a_cart() -> void:
	var system := DPendSystem.new()
	system.set_parameters({"cart_mass": 1.5})
	system.set_row([2, -0.5, 0, 0, 0, 0.2])
	_expect(system.advance(1) == "" and system.get_state_names()[4] == "cart_x", "it has a cart")
	_expect(absf(system.get_state()[4] - 1.0614117011617532) < 5e-12, "the cart moves")
	_expect("cart" in system.carry(0, 0, 0, FRAME, []).error, "a carried frame refuses it")


func test_it_pushes_a_rigid_body() -> void:
	var crate := _add_box_2d(RigidBody2D.new(), Vector2(-20, 120), Vector2(30, 60))
	crate.gravity_scale = 0
	_add(DoublePendulum2D.new(), {"start_angle1": 1.2, "start_angle2": 1.2})
	await _frames(50)
	_expect(crate.linear_velocity.x < -100, "the crate flies off: %s" % crate.linear_velocity)


func test_stops_turn_with_the_parent() -> void:
	var node := _add(DoublePendulum2D.new(), {"min1": -0.25, "max1": 0.25, "drag2": 3})
	var hits := []
	node.stop_hit.connect(func(joint: int, _impulse: float) -> void: hits.append(joint))
	for frame in 60:
		node.rotation -= 1.0 / 60
		node.step(FRAME)
	_expect(absf(node.system.get_state()[0] - 0.75) < 1e-5, "the stop pushes the joint")
	_expect(hits and hits[0] == 1 and node.get("min1") == -0.25, "its property stays")


func test_a_plane_in_3d() -> void:
	var ground := _add(StaticBody3D.new(), {"position": Vector3(0, -1.4, 0)})
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(9, 1, 9)
	ground.add_child(shape)
	var skeleton := _add(Skeleton3D.new(), {})
	skeleton.add_bone("upper")
	skeleton.add_bone("lower")
	skeleton.set_bone_parent(1, 0)
	var values := {"rotation": Vector3(0, PI / 2, 0), "start_angle1": 1.5, "start_angle2": 2.0}
	values.merge({"drag1": 3, "skeleton": skeleton, "bone1": "upper", "bone2": "lower"})
	var node := _add(DoublePendulum3D.new(), values)
	node.link2 = _add(Node3D.new(), {})
	await _frames(400)
	var tip: Vector3 = node.get_joints()[2]
	_expect(absf(tip.y + 0.78) < 1.2e-3 and absf(tip.x) < 1e-6, "it lies in its plane: %s" % tip)
	_expect(node.link2.to_global(Vector3(0, -0.6, 0)).distance_to(tip) < 1e-5, "a node is posed")
	var bone_end: Vector3 = skeleton.get_bone_global_pose(1) * Vector3(0, 0.6, 0)
	_expect(bone_end.distance_to(tip) < 1e-5, "a bone is posed")


func test_properties_are_listed_and_stored() -> void:
	var fresh := DoublePendulum2D.new()
	_expect(fresh.get("l1") == 60, "a node has its defaults before it enters a scene")
	fresh.free()
	var node := _windy_pendulum()
	node.set("formula_parameters/gust", 5.0)
	var names := node.get_property_list().map(func(row: Dictionary) -> String: return row.name)
	_expect("dry2" in names and "formula_parameters/gust" in names, "the table is listed")
	var packed := PackedScene.new()
	packed.pack(node)
	var copy := _add(packed.instantiate(), {})
	var values := ["m2", "gust", "c1"].map(copy.system.get_parameter)
	_expect(values == [2.0, 5.0, 60.0], "a scene stores them: %s" % [values])


func test_errors_are_warnings() -> void:
	var node := _add(DoublePendulum2D.new(), {"formula": "torque1 = sin("})
	node.step(FRAME)
	_expect("line 1" in node._get_configuration_warnings()[0], "a bad formula")
	node = _windy_pendulum()
	node.set("m2", -1)
	node.step(FRAME)
	_expect(
		"m2 = -1" in node._get_configuration_warnings()[0] and node.get("m2") == 2, "a bad mass"
	)
	node.restore({"snapshot": PackedByteArray([1, 2, 3])})
	_expect("snapshot" in node._get_configuration_warnings()[0], "a bad snapshot")
	_expect(node.system.carry(0, 0, 0, FRAME, [1, 2]).has("error"), "a bad surface")


func test_the_demo() -> void:
	var demo := _add(load("res://demo.tscn").instantiate(), {})
	var flail: DoublePendulum2D = demo.get_node("Walker/Flail")
	var ground: PackedVector2Array = demo.get_node("Ground/Shape").polygon
	var solid := Geometry2D.offset_polygon(ground, 12 - 0.5, Geometry2D.JOIN_ROUND)[0]
	var sunk := 0
	Input.action_press("ui_right")
	for frame in 300:
		if frame == 140:
			Input.action_press("ui_accept")
		await process_frame
		sunk += int(Geometry2D.is_point_in_polygon(flail.get_joints()[2], solid))
	_expect(sunk == 0 and flail.global_position.x > 600, "the flail stays above the ground")
	_expect(flail._get_configuration_warnings().is_empty(), "without a warning")
	Input.action_release("ui_right")
	Input.action_release("ui_accept")


func _expect(holds: bool, what: String) -> void:
	print("ok     " if holds else "FAILED ", what)
	_passed += int(holds)
	_failed += int(not holds)


func _bits(system: DPendSystem) -> String:
	return system.get_state().to_byte_array().hex_encode()


func _frames(count: int) -> void:
	for frame in count:
		await physics_frame


func _add(node: Node, values: Dictionary) -> Node:
	for property: String in values:
		node.set(property, values[property])
	_stage.add_child(node)
	return node


func _add_box_2d(body: PhysicsBody2D, centre: Vector2, size: Vector2) -> PhysicsBody2D:
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = size
	body.add_child(shape)
	return _add(body, {"position": centre})


func _windy_pendulum() -> DoublePendulum2D:
	var values := {"formula": "gust = 64; tip_fx = gust*sin(2*t)", "m2": 2, "min2": -2, "max2": 2}
	return _add(DoublePendulum2D.new(), values.merged({"start_angle1": 1.5, "start_angle2": 2.0}))
