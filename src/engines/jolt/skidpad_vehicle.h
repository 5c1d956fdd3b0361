// Loads a Skidpad JSON file into Jolt Physics 5, and adds the steering, drag and assists that Jolt leaves to the game.
// This header is the same for every vehicle, so retuning needs only a new JSON file. C++17, and no other library.
//
//   std::string error;
//   auto car = skidpad::Vehicle::Load("car.json", system, layer, position, JPH::Quat::sIdentity(), error);
//   // In each fixed step of 1 / car->stepRate seconds:
//   car->Update(input, dt);
//   system.Update(dt, 1, &allocator, &jobs);
//
// Give the ground bodies a friction of car->groundFriction. The world's up is +Y.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iterator>
#include <locale>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace skidpad {

// JSON, with comments and trailing commas. Reading a key that is absent leaves its target as it was.
struct Json {
    enum Kind { Absent, Null, Number, Text, Group } kind = Absent;
    float number = 0;
    std::string key, text;
    std::vector<Json> items;

    const Json &operator[](const char *name) const {
        static const Json absent;
        auto found = std::find_if(items.rbegin(), items.rend(), [&](const Json &item) { return item.key == name; });
        return found == items.rend() ? absent : *found;
    }
    float Or(float fallback) const { return kind == Number ? number : fallback; }

    // A slip ratio of null is an open differential.
    void Into(float &to) const { to = kind == Null ? FLT_MAX : Or(to); }
    void Into(int &to) const { to = int(Or(float(to))); }
    void Into(bool &to) const { to = Or(to) != 0; }
    void Into(JPH::Vec3 &to) const {
        if (items.size() == 3) to = JPH::Vec3(items[0].number, items[1].number, items[2].number);
    }
    void Into(JPH::Array<float> &to) const {
        if (!items.empty()) to.clear();
        for (const Json &item : items) to.push_back(item.number);
    }
    void Into(JPH::LinearCurve &to) const {
        if (!items.empty()) to.Clear();
        for (const Json &point : items)
            if (point.items.size() == 2) to.AddPoint(point.items[0].number, point.items[1].number);
    }

    // On failure, `at` is left where the fault is.
    bool Parse(const char *&at, int depth = 0) {
        Skip(at);
        if (*at == '{' || *at == '[') return depth < 32 && ParseGroup(at, depth);
        if (*at == '"') return kind = Text, ParseText(at, text);
        for (const char *word : {"null", "true", "false"}) {
            if (std::strncmp(at, word, std::strlen(word)) != 0) continue;
            kind = *word == 'n' ? Null : Number, number = *word == 't', at += std::strlen(word);
            return true;
        }
        // Unlike strtof, this does not follow the locale's decimal comma. libc++ has no from_chars for floats.
        const std::size_t length = std::strspn(at, "0123456789+-.eE");
        std::istringstream digits(std::string(at, length));
        digits.imbue(std::locale::classic());
        double read = 0;
        if (!(digits >> read) || !digits.eof()) return false;
        kind = Number, number = float(std::clamp<double>(read, -FLT_MAX, FLT_MAX)), at += length;
        return true;
    }

private:
    static void Skip(const char *&at) {
        for (;; at++) {
            if (at[0] == '/' && at[1] == '/') at += std::strcspn(at, "\n") - 1;
            else if (at[0] == '/' && at[1] == '*' && std::strstr(at + 2, "*/")) at = std::strstr(at + 2, "*/") + 1;
            else if (!std::isspace(static_cast<unsigned char>(*at))) return;
        }
    }

    bool ParseGroup(const char *&at, int depth) {
        const char close = *at++ == '{' ? '}' : ']';
        for (kind = Group, Skip(at); *at != close; Skip(at)) {
            Json &item = items.emplace_back();
            if (close == '}' && !(*at == '"' && ParseText(at, item.key) && (Skip(at), *at == ':') && ++at)) return false;
            if (!item.Parse(at, depth + 1)) return false;
            Skip(at);
            if (*at == ',') at++;
            else if (*at != close) return false;
        }
        at++;
        return true;
    }

    static bool ParseText(const char *&at, std::string &to) {
        for (at++; *at != '"'; at++) {
            if (!*at || (*at == '\\' && !at[1])) return false;
            if (*at != '\\') to += *at;
            else if (*++at != 'u') to += *at == 'n' ? '\n' : *at == 't' ? '\t' : *at == 'r' ? '\r' : *at;
            else if (!ParseCodePoint(at, to)) return false;
        }
        at++;
        return true;
    }

    static bool ParseCodePoint(const char *&at, std::string &to) {
        unsigned code = 0;
        if (std::strspn(at + 1, "0123456789abcdefABCDEF") < 4) return false;
        std::from_chars(at + 1, at + 5, code, 16);
        at += 4;
        if (code >= 0x800) to += char(0xe0 | code >> 12), to += char(0x80 | (code >> 6 & 0x3f));
        else if (code >= 0x80) to += char(0xc0 | code >> 6);
        to += char(code < 0x80 ? code : 0x80 | (code & 0x3f));
        return true;
    }
};

struct Input {
    float throttle = 0;  // From -1 for reverse to 1.
    float steer = 0;     // From -1 to 1, to the right.
    float brake = 0, handbrake = 0;
    int gear = 1;  // For a manual gearbox: the forward gear, or 0 for neutral. A negative throttle takes reverse.
};

class Vehicle {
public:
    std::string name;
    // For each wheel, the node of your model that is drawn as it. Empty if there is none.
    std::vector<std::string> wheelNodes;
    // What the tune assumes.
    float stepRate = 60, groundFriction = 1;
    JPH::Body *body = nullptr;
    JPH::Ref<JPH::VehicleConstraint> constraint;

    // Gives null, and says why in `error`, if the file cannot be used.
    static std::unique_ptr<Vehicle> Load(const std::string &file, JPH::PhysicsSystem &system, JPH::ObjectLayer layer,
                                         JPH::RVec3Arg position, JPH::QuatArg rotation, std::string &error) {
        std::ifstream stream(file, std::ios::binary);
        const std::string text(std::istreambuf_iterator<char>(stream), {});
        const char *at = text.c_str() + (text.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0);
        std::unique_ptr<Vehicle> vehicle(new Vehicle(system));
        Json car;
        if (!stream) error = file + ": it cannot be read";
        else if (!car.Parse(at)) error = file + ":" + std::to_string(1 + std::count(text.c_str(), at, '\n')) + ": this is not valid JSON";
        else if (const char *why = vehicle->Build(car, layer, position, rotation)) error = file + ": " + why;
        else return vehicle;
        return nullptr;
    }

    Vehicle(const Vehicle &) = delete;
    Vehicle &operator=(const Vehicle &) = delete;

    ~Vehicle() {
        if (!body) return;
        system.RemoveStepListener(constraint);
        system.RemoveConstraint(constraint);
        system.GetBodyInterface().RemoveBody(body->GetID());
        system.GetBodyInterface().DestroyBody(body->GetID());
    }

    JPH::WheeledVehicleController &Controller() { return *static_cast<JPH::WheeledVehicleController *>(constraint->GetController()); }

    // Call it before each step.
    void Update(const Input &input, float dt) {
        if (input.throttle != 0 || input.steer != 0) system.GetBodyInterface().ActivateBody(body->GetID());
        const JPH::Vec3 before = body->GetLinearVelocity();
        Steer(input, dt);
        JPH::VehicleTransmission &gearbox = Controller().GetTransmission();
        if (gearbox.mMode == JPH::ETransmissionMode::Manual)
            gearbox.Set(input.throttle < 0 ? -1 : std::clamp(input.gear, 0, int(gearbox.mGearRatios.size())), 1);
        Controller().SetDriverInput(input.throttle, lock > 0 ? angle / lock : 0, input.brake, input.handbrake);
        if (!body->IsActive()) return;
        KeepSpeed(input);
        Aero(dt);
        Assist(input, (before - lastVelocity) / dt, dt);
        lastVelocity = before;
    }

private:
    // Slower than this a slide is only a manoeuvre, and less than this it is ordinary cornering.
    static constexpr float minSpeed = 3, ordinarySlide = 0.06f;
    // The turning that the drift and air assists can give, in rad/s².
    static constexpr float authority = 10;

    JPH::PhysicsSystem &system;
    Json aero, assists;
    JPH::LinearCurve lockAtSpeed;
    JPH::Vec3 lastVelocity = JPH::Vec3::sZero();
    float gravity = 9.81f, steerRate = 0, lock = 0, angle = 0;
    // Forward of the centre of mass: the end axles, and the line that the centre of a slow turn lies on.
    float front = -FLT_MAX, rear = FLT_MAX, pivot = 0;
    // Of a slow turn, for each radian of steering.
    float curvature = 0;

    explicit Vehicle(JPH::PhysicsSystem &system) : system(system) {}

    JPH::Vec3 Up() const { return body->GetRotation() * constraint->GetLocalUp(); }
    JPH::Vec3 Forward() const { return body->GetRotation() * constraint->GetLocalForward(); }
    JPH::Vec3 Left() const { return Up().Cross(Forward()); }
    float Speed() const { return (body->GetLinearVelocity() * JPH::Vec3(1, 0, 1)).Length(); }
    float Slide(JPH::Vec3Arg velocity) const { return std::atan2(velocity.Dot(Left()), velocity.Dot(Forward())); }

    static JPH::WheelSettingsWV *Wheel(const Json &from) {
        auto *wheel = new JPH::WheelSettingsWV;
        from["position"].Into(wheel->mPosition);
        from["suspensionDirection"].Into(wheel->mSuspensionDirection);
        from["steeringAxis"].Into(wheel->mSteeringAxis);
        from["wheelUp"].Into(wheel->mWheelUp);
        from["wheelForward"].Into(wheel->mWheelForward);
        for (JPH::Vec3 *axis : {&wheel->mSuspensionDirection, &wheel->mSteeringAxis, &wheel->mWheelUp, &wheel->mWheelForward})
            *axis = axis->Normalized();
        from["enableSuspensionForcePoint"].Into(wheel->mEnableSuspensionForcePoint);
        from["suspensionForcePoint"].Into(wheel->mSuspensionForcePoint);
        from["radius"].Into(wheel->mRadius);
        from["width"].Into(wheel->mWidth);
        from["inertia"].Into(wheel->mInertia);
        from["angularDamping"].Into(wheel->mAngularDamping);
        from["suspensionMinLength"].Into(wheel->mSuspensionMinLength);
        from["suspensionMaxLength"].Into(wheel->mSuspensionMaxLength);
        from["suspensionPreloadLength"].Into(wheel->mSuspensionPreloadLength);
        const Json &spring = from["spring"];
        wheel->mSuspensionSpring = spring["mode"].text == "stiffness"
            ? JPH::SpringSettings(JPH::ESpringMode::StiffnessAndDamping, spring["stiffness"].Or(30e3f), spring["damping"].Or(3000))
            : JPH::SpringSettings(JPH::ESpringMode::FrequencyAndDamping, spring["frequency"].Or(1.5f), spring["damping"].Or(0.5f));
        from["maxSteerAngle"].Into(wheel->mMaxSteerAngle);
        from["maxBrakeTorque"].Into(wheel->mMaxBrakeTorque);
        from["maxHandBrakeTorque"].Into(wheel->mMaxHandBrakeTorque);
        from["longitudinalFriction"].Into(wheel->mLongitudinalFriction);
        from["lateralFriction"].Into(wheel->mLateralFriction);
        return wheel;
    }

    static JPH::WheeledVehicleControllerSettings *Drivetrain(const Json &car) {
        auto *drive = new JPH::WheeledVehicleControllerSettings;
        const Json &engine = car["engine"], &gears = car["transmission"];
        engine["maxTorque"].Into(drive->mEngine.mMaxTorque);
        engine["minRPM"].Into(drive->mEngine.mMinRPM);
        engine["maxRPM"].Into(drive->mEngine.mMaxRPM);
        engine["normalizedTorque"].Into(drive->mEngine.mNormalizedTorque);
        engine["inertia"].Into(drive->mEngine.mInertia);
        engine["angularDamping"].Into(drive->mEngine.mAngularDamping);
        if (gears["mode"].text == "manual") drive->mTransmission.mMode = JPH::ETransmissionMode::Manual;
        gears["gearRatios"].Into(drive->mTransmission.mGearRatios);
        gears["reverseGearRatios"].Into(drive->mTransmission.mReverseGearRatios);
        gears["switchTime"].Into(drive->mTransmission.mSwitchTime);
        gears["clutchReleaseTime"].Into(drive->mTransmission.mClutchReleaseTime);
        gears["switchLatency"].Into(drive->mTransmission.mSwitchLatency);
        gears["shiftUpRPM"].Into(drive->mTransmission.mShiftUpRPM);
        gears["shiftDownRPM"].Into(drive->mTransmission.mShiftDownRPM);
        gears["clutchStrength"].Into(drive->mTransmission.mClutchStrength);
        for (const Json &from : car["differentials"].items) {
            JPH::VehicleDifferentialSettings &differential = drive->mDifferentials.emplace_back();
            from["leftWheel"].Into(differential.mLeftWheel);
            from["rightWheel"].Into(differential.mRightWheel);
            from["differentialRatio"].Into(differential.mDifferentialRatio);
            from["leftRightSplit"].Into(differential.mLeftRightSplit);
            from["limitedSlipRatio"].Into(differential.mLimitedSlipRatio);
            from["engineTorqueRatio"].Into(differential.mEngineTorqueRatio);
        }
        // Jolt asserts that the shares add up to 1 more exactly than a file writes them.
        float shares = 0;
        for (auto &differential : drive->mDifferentials) shares += differential.mEngineTorqueRatio;
        for (auto &differential : drive->mDifferentials) differential.mEngineTorqueRatio /= std::abs(shares - 1) < 1e-3f ? shares : 1;
        car["differentialLimitedSlipRatio"].Into(drive->mDifferentialLimitedSlipRatio);
        return drive;
    }

    static const char *Chassis(const Json &from, JPH::BodyCreationSettings &to) {
        JPH::Vec3 half(0.9f, 0.2f, 2), centre = JPH::Vec3::sZero(), inertia = JPH::Vec3::sZero();
        from["halfExtents"].Into(half);
        from["centerOfMassOffset"].Into(centre);
        from["inertia"].Into(inertia);
        to.SetShape(new JPH::OffsetCenterOfMassShape(new JPH::BoxShape(half, std::min(0.05f, half.ReduceMin())), centre));
        to.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        to.mMassPropertiesOverride = to.GetShape()->GetMassProperties();
        to.mMassPropertiesOverride.ScaleToMass(from["mass"].Or(1500));
        if (inertia.ReduceMin() > 0) to.mMassPropertiesOverride.mInertia = JPH::Mat44::sScale(inertia);
        from["linearDamping"].Into(to.mLinearDamping);
        from["angularDamping"].Into(to.mAngularDamping);
        from["friction"].Into(to.mFriction);
        if (from["hull"].items.size() < 4) return nullptr;
        JPH::ConvexHullShapeSettings points;
        for (const Json &point : from["hull"].items) point.Into(points.mPoints.emplace_back(JPH::Vec3::sZero()));
        const JPH::ShapeSettings::ShapeResult hull = points.Create();
        if (hull.HasError()) return "the points of chassis.hull make no solid";
        to.SetShape(new JPH::OffsetCenterOfMassShape(hull.Get(), centre - hull.Get()->GetCenterOfMass()));
        return nullptr;
    }

    // Gives why it cannot, or null.
    const char *Build(const Json &car, JPH::ObjectLayer layer, JPH::RVec3Arg position, JPH::QuatArg rotation) {
        JPH::VehicleConstraintSettings settings;
        car["up"].Into(settings.mUp);
        car["forward"].Into(settings.mForward);
        car["maxPitchRollAngle"].Into(settings.mMaxPitchRollAngle);
        for (const Json &wheel : car["wheels"].items) settings.mWheels.push_back(Wheel(wheel)), wheelNodes.push_back(wheel["node"].text);
        const int count = int(settings.mWheels.size());
        if (count == 0) return "it has no wheels";
        for (const Json &from : car["antiRollBars"].items) {
            JPH::VehicleAntiRollBar &bar = settings.mAntiRollBars.emplace_back();
            from["leftWheel"].Into(bar.mLeftWheel);
            from["rightWheel"].Into(bar.mRightWheel);
            from["stiffness"].Into(bar.mStiffness);
            if (std::min(bar.mLeftWheel, bar.mRightWheel) < 0 || std::max(bar.mLeftWheel, bar.mRightWheel) >= count)
                return "an anti-roll bar names a wheel that it does not have";
        }
        auto *drive = Drivetrain(car);
        settings.mController = drive;
        for (const auto &differential : drive->mDifferentials)
            if (std::min(differential.mLeftWheel, differential.mRightWheel) < -1 || std::max(differential.mLeftWheel, differential.mRightWheel) >= count)
                return "a differential names a wheel that it does not have";

        JPH::BodyCreationSettings chassis;
        if (const char *why = Chassis(car["chassis"], chassis)) return why;
        car["gravity"].Into(gravity);
        chassis.mGravityFactor = gravity / std::max(system.GetGravity().Length(), 1e-6f);
        chassis.mPosition = position, chassis.mRotation = rotation, chassis.mObjectLayer = layer;
        body = system.GetBodyInterface().CreateBody(chassis);
        if (!body) return "the physics system has no room for another body";
        system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);

        constraint = new JPH::VehicleConstraint(*body, settings);
        const std::string &cast = car["castType"].text;
        if (cast == "cylinder") constraint->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterCastCylinder(layer));
        else if (cast == "sphere") constraint->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterCastSphere(layer, settings.mWheels[0]->mWidth / 2));
        else constraint->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterRay(layer));
        const float multiplier = car["longitudinalImpulseMultiplier"].Or(1);
        Controller().SetTireMaxImpulseCallback([multiplier](JPH::uint, float &along, float &across, float load, float frictionAlong, float frictionAcross, float, float, float) {
            along = multiplier * frictionAlong * load, across = frictionAcross * load;
        });
        system.AddConstraint(constraint);
        system.AddStepListener(constraint);

        name = car["name"].text;
        car["stepRate"].Into(stepRate);
        car["groundFriction"].Into(groundFriction);
        const Json &controller = car["controller"];
        lockAtSpeed.AddPoint(0, 1);
        controller["lockAtSpeed"].Into(lockAtSpeed);
        controller["steerRate"].Into(steerRate);
        aero = controller["aero"], assists = controller["assists"];
        MeasureSteering(settings);
        return nullptr;
    }

    // Fits a straight line through the wheels' steering angles along the body.
    void MeasureSteering(const JPH::VehicleConstraintSettings &settings) {
        float count = 0, z = 0, zz = 0, s = 0, zs = 0;
        for (const auto &wheel : settings.mWheels) {
            const float along = (wheel->mPosition - body->GetShape()->GetCenterOfMass()).Dot(settings.mForward);
            const float steer = static_cast<const JPH::WheelSettingsWV *>(wheel.GetPtr())->mMaxSteerAngle;
            front = std::max(front, along), rear = std::min(rear, along), lock = std::max(lock, std::abs(steer));
            count += 1, z += along, zz += along * along, s += steer, zs += along * steer;
        }
        const float slope = (count * zs - z * s) / std::max(count * zz - z * z, 1e-6f);
        if (std::abs(slope) > 1e-4f) curvature = slope / lock, pivot = std::clamp((z - s / slope) / count, rear, front);
    }

    void Steer(const Input &input, float dt) {
        float wanted = input.steer * lock * lockAtSpeed.GetValue(3.6f * Speed());
        if (body->GetLinearVelocity().Dot(Forward()) >= minSpeed) {
            const float slide = Slide(body->GetPointVelocityCOM(Forward() * pivot));
            wanted -= assists["countersteer"].Or(0) * (slide - std::clamp(slide, -ordinarySlide, ordinarySlide));
        }
        const float reach = steerRate > 0 ? JPH::DegreesToRadians(steerRate) * dt : JPH::JPH_PI;
        angle = std::clamp(std::clamp(wanted, -lock, lock), angle - reach, angle + reach);
    }

    void Aero(float dt) {
        const float halfDensity = 0.6125f, perMass = body->GetMotionProperties()->GetInverseMass();
        const JPH::Vec3 velocity = body->GetLinearVelocity();
        body->SetLinearVelocityClamped(velocity / (1 + halfDensity * aero["drag_area"].Or(0) * velocity.Length() * perMass * dt));
        for (auto [key, along] : {std::pair("front_downforce_area", front), std::pair("rear_downforce_area", rear)}) {
            const JPH::Vec3 arm = Forward() * along, flow = body->GetPointVelocityCOM(arm);
            body->AddForce(Left().Cross(flow) * (halfDensity * aero[key].Or(0) * flow.Dot(Forward())), body->GetCenterOfMassPosition() + arm);
        }
    }

    // Gives back some of the speed that the tyres' sideways grip took in the last step.
    void KeepSpeed(const Input &input) {
        if (Speed() <= minSpeed) return;
        const JPH::Vec3 velocity = body->GetLinearVelocity(), along = velocity.Normalized();
        float taken = 0;
        for (const JPH::Wheel *wheel : constraint->GetWheels())
            if (wheel->HasContact()) taken += wheel->GetLateralLambda() * wheel->GetContactLateral().Dot(along);
        const float share = assists["keep_speed"].Or(0) * std::abs(input.throttle);
        body->SetLinearVelocityClamped(velocity - along * (share * std::min(taken, 0.0f) * body->GetMotionProperties()->GetInverseMass()));
    }

    void Assist(const Input &input, JPH::Vec3Arg acceleration, float dt) {
        const JPH::Vec3 up = Up(), sky = JPH::Vec3::sAxisY(), velocity = body->GetLinearVelocity(), spin = body->GetAngularVelocity();
        const auto &wheels = constraint->GetWheels();
        if (std::none_of(wheels.begin(), wheels.end(), [](const JPH::Wheel *wheel) { return wheel->GetSuspensionLambda() > 0; })) {
            const JPH::Vec3 change = 4 * up.Cross(sky) - 1.5f * input.steer * sky - spin;
            const float share = std::min(1.0f, assists["air_control"].Or(0) * authority * dt / std::max(change.Length(), 1e-9f));
            body->SetLinearVelocityClamped(velocity - sky * (assists["extra_gravity"].Or(0) * gravity * dt));
            return body->SetAngularVelocityClamped(spin + change * share);
        }
        // Rates of turn are to the right here, as the steering is.
        const float before = -spin.Dot(up), asked = velocity.Dot(Forward()) * angle * curvature, throttle = std::abs(input.throttle);
        const float excess = before - std::clamp(before, std::min(asked, 0.0f), std::max(asked, 0.0f));
        float rate = before - excess * std::min(assists["yaw_damping"].Or(0) * dt, 1.0f);
        const float slide = Slide(velocity), sliding = std::clamp(std::abs(slide) / ordinarySlide - 1, 0.0f, 1.0f);
        if (sliding > 0 && Speed() > minSpeed && std::abs(slide) < 2) {
            // Steering that would give 0.6 g asks for the whole drift, however little of the lock that is.
            const float pull = lock * lockAtSpeed.GetValue(3.6f * Speed()) * std::abs(curvature) * Speed() * Speed() / std::max(gravity, 1.0f);
            const float intoTurn = std::clamp(input.steer * JPH::Sign(slide) * std::max(pull / 0.6f, 1.0f), 0.0f, 1.0f) * std::min(2 * throttle, 1.0f);
            const float target = std::copysign(JPH::DegreesToRadians(assists["drift_angle_deg"].Or(30)), slide) * intoTurn;
            const float pathRate = acceleration.Cross(velocity).Dot(up) / velocity.LengthSq();
            const float reach = assists["drift_hold"].Or(0) * sliding * authority * dt;
            const float held = std::clamp(pathRate + 5 * (target - slide), rate - reach, rate + reach);
            // Without throttle there is no power to turn the car with, only friction to slow its turning.
            rate = throttle > 0 ? held : std::clamp(held, std::min(rate, 0.0f), std::max(rate, 0.0f));
        }
        const JPH::Vec3 response = body->GetInverseInertia().Multiply3x3(up);
        body->SetAngularVelocityClamped(spin - response * ((rate - before) / response.Dot(up)));
    }
};

}  // namespace skidpad
