// Flails that are dragged over a floor: in Box2D, on a handle each, and as a crowd.
#include <box2d/box2d.h>
#include <dpend/dpend.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

namespace {

constexpr int COUNT = 200, FRAMES = 600;
constexpr double FRAME = 1.0 / 60, HAND_HEIGHT = 1, RADIUS = 0.1;
constexpr double FRICTION = 0.5, RESTITUTION = 0.3, START_ANGLE = 1.5;
constexpr double LENGTH[2] = {0.7, 0.6}, MASS[2] = {1, 2};

struct result {
    double seconds; // Of the mean frame.
    double sinking; // The worst, as is the next, m.
    double joint_error;
};

// Every hand runs to and fro at its own pace.
double speed_of(int flail, int frame) {
    return (1 + flail % 7 / 3.0) * std::sin((2 + flail % 11 / 4.0) * (frame + 1) * FRAME);
}

template <class Work> void add_time(result *found, Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    found->seconds += spent.count() / FRAMES;
}

// Each link is a disc at the end of a weightless rod, as Box2D's are below.
dp_system *new_flail() {
    dp_system *system = nullptr;
    dp_create(nullptr, &system, 0, nullptr);
    for (int i = 0; i < 2; i++) {
        dp_set_parameter(system, DP_L1 + i, LENGTH[i]);
        dp_set_parameter(system, DP_C1 + i, LENGTH[i]);
        dp_set_parameter(system, DP_M1 + i, MASS[i]);
        dp_set_parameter(system, DP_I1 + i, MASS[i] * RADIUS * RADIUS / 2);
    }
    const dp_state start = {START_ANGLE, START_ANGLE, 0, 0};
    dp_set_state(system, &start);
    return system;
}

b2Body *add_link(b2World &world, b2Body *parent, b2Vec2 joint, int i) {
    b2BodyDef body;
    body.type = b2_dynamicBody;
    body.position = joint;
    body.angle = START_ANGLE;
    b2CircleShape disc;
    disc.m_radius = RADIUS;
    disc.m_p.Set(0, -LENGTH[i]);
    b2FixtureDef fixture;
    fixture.shape = &disc;
    fixture.density = MASS[i] / (b2_pi * RADIUS * RADIUS);
    fixture.friction = FRICTION;
    fixture.restitution = RESTITUTION;
    fixture.filter.groupIndex = -1;
    b2Body *link = world.CreateBody(&body);
    link->CreateFixture(&fixture);
    b2RevoluteJointDef hinge;
    hinge.Initialize(parent, link, joint);
    world.CreateJoint(&hinge);
    return link;
}

} // namespace

extern "C" int bench_flails(int as_crowd, result *found) {
    dp_surface floor = {};
    floor.y = -HAND_HEIGHT;
    floor.normal_y = 1;
    floor.restitution = RESTITUTION;
    floor.friction = FRICTION;
    floor.radius = RADIUS;
    const std::vector<dp_surface> floors(COUNT, floor);
    std::vector<dp_system *> handles(COUNT);
    std::generate(handles.begin(), handles.end(), new_flail);
    std::vector<dp_carried> crowd(COUNT, {{START_ANGLE, START_ANGLE, 0, 0}, 0, 0});
    std::vector<double> moves(2 * COUNT), points(4 * COUNT);
    dp_members members = {};
    members.size = sizeof members;
    members.count = COUNT;
    dp_status status = DP_OK;
    *found = {};
    for (int frame = 0; frame < FRAMES && status == DP_OK; frame++) {
        for (int n = 0; n < COUNT; n++) {
            moves[2 * n] = speed_of(n, frame) * FRAME;
        }
        add_time(found, [&] {
            if (as_crowd) {
                status = dp_ensemble_carry_among(handles[0], &members, FRAME, moves.data(), nullptr,
                                                 1, floors.data(), crowd.data(), points.data(),
                                                 nullptr, nullptr, nullptr);
            }
            for (int n = 0; n < COUNT && !as_crowd && status == DP_OK; n++) {
                dp_points at;
                status = dp_carry_among(handles[n], moves[2 * n], 0, 0, FRAME, 1, &floor, nullptr,
                                        nullptr);
                dp_get_points(handles[n], &at);
                points[4 * n + 1] = at.elbow.y;
                points[4 * n + 3] = at.tip.y;
            }
        });
        for (int n = 1; n < 4 * COUNT; n += 2) {
            found->sinking = std::max(found->sinking, RADIUS - HAND_HEIGHT - points[n]);
        }
    }
    std::for_each(handles.begin(), handles.end(), dp_destroy);
    return status;
}

extern "C" void bench_box2d_flails(int velocity_rounds, int position_rounds, result *found) {
    constexpr float SPACING = 6;
    b2World world({0, -9.80665F});
    world.SetContinuousPhysics(false);
    std::vector<b2Body *> hands, links;
    for (int n = 0; n < COUNT; n++) {
        b2BodyDef body;
        body.position.Set((n % 15) * SPACING, (n / 15) * SPACING);
        b2EdgeShape floor;
        floor.SetTwoSided({-SPACING, -HAND_HEIGHT}, {SPACING, -HAND_HEIGHT});
        b2FixtureDef fixture;
        fixture.shape = &floor;
        fixture.friction = FRICTION;
        if (n % 15 == 0) { // One floor for each row of flails.
            floor.m_vertex2.x += 15 * SPACING;
            world.CreateBody(&body)->CreateFixture(&fixture);
        }
        body.type = b2_kinematicBody;
        hands.push_back(world.CreateBody(&body));
        links.push_back(add_link(world, hands.back(), body.position, 0));
        links.push_back(add_link(world, links.back(), links.back()->GetWorldCenter(), 1));
    }
    *found = {};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int n = 0; n < COUNT; n++) {
            hands[n]->SetLinearVelocity(b2Vec2(speed_of(n, frame), 0));
        }
        add_time(found, [&] { world.Step(FRAME, velocity_rounds, position_rounds); });
        for (int n = 0; n < 2 * COUNT; n++) {
            const double height = links[n]->GetWorldCenter().y - hands[n / 2]->GetPosition().y;
            found->sinking = std::max(found->sinking, RADIUS - HAND_HEIGHT - height);
        }
        for (const b2Joint *joint = world.GetJointList(); joint; joint = joint->GetNext()) {
            const double error = (joint->GetAnchorA() - joint->GetAnchorB()).Length();
            found->joint_error = std::max(found->joint_error, error);
        }
    }
}
