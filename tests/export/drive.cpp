// Runs five of the bench's manoeuvres in native Jolt through the exported header, and prints the results as JSON.
#include "vehicle.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>

using namespace JPH;

struct Layers : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override { return BroadPhaseLayer(uint8(layer)); }
};

// A car that has stood for five seconds on a plane.
struct Rig {
    Layers layers;
    ObjectVsBroadPhaseLayerFilter broad;
    ObjectLayerPairFilter pairs;
    TempAllocatorImpl memory{8 << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    std::unique_ptr<skidpad::Vehicle> car;
    float time = 0;

    explicit Rig(const char *file) {
        system.Init(16, 0, 64, 64, layers, broad, pairs);
        std::string error;
        car = skidpad::Vehicle::Load(file, system, 1, RVec3(0, 1.5f, 0), Quat::sIdentity(), error);
        if (!car) std::fprintf(stderr, "%s\n", error.c_str()), std::exit(1);
        car->body->SetAllowSleeping(false);
        BodyCreationSettings ground(new PlaneShape(Plane(Vec3::sAxisY(), 0), nullptr, 5000), RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, 0);
        ground.mFriction = car->groundFriction;
        system.GetBodyInterface().CreateAndAddBody(ground, EActivation::DontActivate);
        while (time < 5) Step({});
        time = 0;
    }
    void Step(skidpad::Input input) {
        car->Update(input, 1 / car->stepRate);
        system.Update(1 / car->stepRate, 1, &memory, &jobs);
        time += 1 / car->stepRate;
    }
    float Speed() const { return 3.6f * (car->body->GetLinearVelocity() * Vec3(1, 0, 1)).Length(); }
    void Launch(float kmh) {
        car->body->SetLinearVelocity(Vec3(0, 0, kmh / 3.6f));
        for (Wheel *wheel : car->constraint->GetWheels()) wheel->SetAngularVelocity(kmh / 3.6f / wheel->GetSettings()->mRadius);
    }
};

int main(int count, char **arguments) {
    if (count != 2) return 2;
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();

    Rig launch(arguments[1]), brake(arguments[1]), steer(arguments[1]);
    std::printf("{\"com_height_m\": %f", launch.car->body->GetCenterOfMassPosition().GetY());
    while (launch.Speed() < 100 && launch.time < 30) launch.Step({1, 0, 0, 0});
    std::printf(", \"time_to_100_kmh_s\": %f", launch.time);

    const RVec3 from = brake.car->body->GetPosition();
    for (brake.Launch(80); brake.Speed() > 1 && brake.time < 30;) brake.Step({0, 0, 1, 0});
    std::printf(", \"brake_80_kmh_m\": %f", (brake.car->body->GetPosition() - from).Length());

    // The controller gives less lock at speed, so the input is led to the angle that is wanted.
    const auto &wheels = steer.car->constraint->GetWheels();
    const float wheelbase = wheels.front()->GetSettings()->mPosition.GetZ() - wheels.back()->GetSettings()->mPosition.GetZ();
    const float wanted = std::atan(wheelbase * 4 / Square(50 / 3.6f));
    float input = 0;
    for (steer.Launch(50); steer.time < 8; steer.Step({0, input, 0, 0})) {
        steer.car->body->SetLinearVelocity(steer.car->body->GetLinearVelocity() * Vec3(50 / steer.Speed(), 1, 50 / steer.Speed()));
        input += 20 * (wanted + wheels.front()->GetSteerAngle()) / steer.car->stepRate;
    }
    std::printf(", \"yaw_rate_deg_s\": %f", -RadiansToDegrees(steer.car->body->GetAngularVelocity().GetY()));
    std::printf(", \"roll_deg\": %f}\n", -RadiansToDegrees(std::asin(steer.car->body->GetRotation().RotateAxisX().GetY())));
}
