@tool
extends RefCounted
## A pendulum's parameters as properties of its node, and the system that they describe.

## They turn with the node, so their properties count from its own downward axis.
const TURNING: Array[String] = ["min1", "max1", "rest1"]
## These follow from the node's motion.
const HIDDEN: Array[String] = ["pivot_vx", "pivot_vy"]
const FORMULA_PREFIX := "formula_parameters/"
const ANGLE_HINT := "-360,360,0.1,or_less,or_greater,radians_as_degrees"

static var _table: Array = DPendSystem.parameter_table()

var system := DPendSystem.new()
## Why the latest change was refused, or "".
var problem := ""

var _defaults: Dictionary
var _given := {}
var _pending := {}
var _gravity_share := 1.0


## [param defaults] replace the library's, to suit the engine's units.
func _init(defaults: Dictionary) -> void:
	_defaults = defaults


func owns(property: String) -> bool:
	var is_it := func(row: Dictionary) -> bool: return row.name == property
	return property.begins_with(FORMULA_PREFIX) or _table.filter(_is_shown).any(is_it)


## [code]null[/code] brings back the default.
func write(property: String, value: Variant) -> void:
	var parameter := property.trim_prefix(FORMULA_PREFIX)
	if value == null:
		_given.erase(parameter)
	else:
		_given[parameter] = value
		_pending[parameter] = value


func read(property: String) -> Variant:
	var parameter := property.trim_prefix(FORMULA_PREFIX)
	if parameter in TURNING:
		return _given.get(parameter, _default_of(parameter))
	return _given.get(parameter, _defaults.get(parameter, system.get_parameter(parameter)))


## A node's pivot follows the scene, so it has no cart.
static func _is_shown(row: Dictionary) -> bool:
	return row.name not in HIDDEN and row.group != "cart"


func is_given(property: String) -> bool:
	return owns(property) and _given.has(property.trim_prefix(FORMULA_PREFIX))


func properties(length_unit: String) -> Array[Dictionary]:
	var groups := {}
	for row: Dictionary in _table:
		if _is_shown(row):
			var unit: String = row.unit
			if length_unit != "m":
				unit = RegEx.create_from_string("\\bm\\b").sub(unit, length_unit, true)
				unit = unit.replace("N", "kg %s/s^2" % length_unit)
			groups.get_or_add(row.group, []).append(_property(row.name, unit))
	var list: Array[Dictionary] = []
	for parameter in system.get_formula_parameters():
		list.append(_property(FORMULA_PREFIX + parameter, ""))
	for group: String in groups:
		list.append({"name": group.capitalize(), "type": TYPE_NIL, "usage": PROPERTY_USAGE_GROUP})
		list.append_array(groups[group])
	return list


## Makes a new system, at rest at [param angles]. Both count from [param heading].
func rebuild(formula: String, rods: bool, angles: Array[float], heading: float) -> void:
	system = DPendSystem.new()
	_pending.clear()
	problem = system.use_rods() if rods else ""
	problem += system.set_formula(formula)
	var values := _defaults.merged({"rest1": 0.0}).merged(_given, true)
	for parameter: String in values.keys():
		if is_nan(system.get_parameter(parameter)):  # The formula no longer has it.
			values.erase(parameter)
	problem += "" if problem else system.set_parameters(_turned(values, heading))
	problem += "" if problem else system.set_state(angles[0] + heading, angles[1] + heading, 0, 0)


## Applies the changes since the last call to the running system, all or none.
func apply_changes(heading: float) -> String:
	if _pending.is_empty():
		return ""
	var refusal := system.set_parameters(_turned(_pending, heading))
	for parameter: String in _pending if refusal else {}:
		_given[parameter] = (
			system.get_parameter(parameter) - (heading if parameter in TURNING else 0.0)
		)
	_pending.clear()
	return refusal


## Lets only this [param share] of gravity act, in a plane that is not upright.
func tilt(share: float) -> void:
	if not is_equal_approx(share, _gravity_share):
		_gravity_share = share
		_pending["gravity"] = read("gravity")


func _turned(values: Dictionary, heading: float) -> Dictionary:
	var turned := values.duplicate()
	for parameter in TURNING:
		if turned.get(parameter) is float or turned.get(parameter) is int:
			turned[parameter] += heading
	if turned.get("gravity") is float or turned.get("gravity") is int:
		turned.gravity *= _gravity_share
	return turned


func _default_of(parameter: String) -> float:
	return _table.filter(func(row: Dictionary) -> bool: return row.name == parameter)[0].default


func _property(property: String, unit: String) -> Dictionary:
	return {
		"name": property,
		"type": TYPE_FLOAT,
		"hint": PROPERTY_HINT_RANGE if unit == "rad" else PROPERTY_HINT_NONE,
		"hint_string": ANGLE_HINT if unit == "rad" else "suffix:" + unit if unit else "",
		"usage": PROPERTY_USAGE_DEFAULT if is_given(property) else PROPERTY_USAGE_EDITOR,
	}
