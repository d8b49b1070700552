extends CharacterBody2D
## Walks with the arrow keys, jumps with Up, and swings the flail with Space.

const SPEED := 220.0
const ACCELERATION := 1200.0
const JUMP_SPEED := 420.0

@onready var flail: DoublePendulum2D = $Flail
@onready var sparks: CPUParticles2D = $"../Sparks"


func _physics_process(delta: float) -> void:
	var wanted := SPEED * Input.get_axis("ui_left", "ui_right")
	velocity.x = move_toward(velocity.x, wanted, ACCELERATION * delta)
	velocity += get_gravity() * delta
	if is_on_floor() and Input.is_action_pressed("ui_up"):
		velocity.y = -JUMP_SPEED
	flail.set("torque1", 4e5 if Input.is_action_pressed("ui_accept") else 0.0)
	move_and_slide()


func _on_flail_impact(_body: Object, point: Vector2, _impulse: Vector2, speed: float) -> void:
	if speed > 150:
		sparks.global_position = point
		sparks.restart()
