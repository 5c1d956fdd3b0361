// Stands in for the missing parent of a craft without wheels. Each family takes only the keys that it knows.
class StandIn;

defaultproperties
{
    VehicleMass=4.0
    ThrusterOffsets(0)=(X=100.0,Y=70.0)
    ThrusterOffsets(1)=(X=100.0,Y=-70.0)
    ThrusterOffsets(2)=(X=-100.0,Y=70.0)
    ThrusterOffsets(3)=(X=-100.0,Y=-70.0)
    HoverSoftness=0.05
    HoverPenScale=1.2
    HoverCheckDist=80.0
    UprightStiffness=400.0
    UprightDamping=200.0
    MaxThrustForce=50.0
    LongDamping=0.05
    MaxStrafeForce=40.0
    LatDamping=0.15
    MaxRiseForce=40.0
    UpDamping=0.08
    TurnTorqueFactor=700.0
    TurnTorqueMax=150.0
    TurnDamping=60.0
    MaxYawRate=1.2
    MaxThrust=45.0
    MaxSteerTorque=80.0
    ForwardDampFactor=0.07
    LateralDampFactor=0.4
    ParkingDampFactor=0.5
    SteerDampFactor=80.0
    Begin Object Class=KarmaParamsRBFull Name=KParams0
        KInertiaTensor(0)=1.5
        KInertiaTensor(3)=3.0
        KInertiaTensor(5)=4.0
        bKNonSphericalInertia=True
        bKStayUpright=True
        bKAllowRotate=True
        KFriction=0.5
    End Object
    KParams=KParams0
}
