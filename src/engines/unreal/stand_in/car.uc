// Stands in for the missing parent of a wheeled vehicle. Each family takes only the keys that it knows.
class StandIn;

defaultproperties
{
    VehicleMass=4.0
    WheelSoftness=0.02
    WheelPenScale=1.5
    WheelSuspensionTravel=16.0
    WheelInertia=0.12
    WheelLongFrictionFunc=(Points=(,(InVal=90.0,OutVal=1.0),(InVal=1000000000.0,OutVal=1.0)))
    WheelLongFrictionScale=1.0
    WheelLongSlip=0.001
    WheelLatSlipFunc=(Points=(,(InVal=40.0,OutVal=0.01),(InVal=1000000000.0,OutVal=0.01)))
    WheelLatFrictionScale=1.3
    WheelHandbrakeSlip=1.0
    WheelHandbrakeFriction=0.3
    FTScale=0.025
    ChassisTorqueScale=0.3
    MinBrakeFriction=4.0
    MaxBrakeTorque=25.0
    MaxSteerAngle=25.0
    MaxSteerAngleCurve=(Points=((OutVal=30.0),(InVal=1200.0,OutVal=12.0),(InVal=1000000000.0,OutVal=12.0)))
    SteerSpeed=120.0
    TurnDamping=30.0
    TorqueCurve=(Points=((OutVal=7.0),(InVal=1600.0,OutVal=8.0),(InVal=2600.0)))
    GearRatios(0)=-0.3
    GearRatios(1)=0.3
    GearRatios(2)=0.45
    GearRatios(3)=0.6
    GearRatios(4)=0.8
    TransRatio=0.16
    ChangeUpPoint=1900.0
    ChangeDownPoint=900.0
    LSDFactor=1.0
    EngineBrakeFactor=0.0001
    EngineBrakeRPMScale=0.1
    EngineInertia=0.1
    StopThreshold=80.0
    Begin Object Class=SVehicleWheel Name=LeftFront
        SteerType=VST_Steered
        WheelRadius=25.0
    End Object
    Wheels(0)=LeftFront
    Begin Object Class=SVehicleWheel Name=RightFront
        SteerType=VST_Steered
        WheelRadius=25.0
    End Object
    Wheels(1)=RightFront
    Begin Object Class=SVehicleWheel Name=LeftRear
        bHandbrakeWheel=True
        WheelRadius=25.0
    End Object
    Wheels(2)=LeftRear
    Begin Object Class=SVehicleWheel Name=RightRear
        bHandbrakeWheel=True
        WheelRadius=25.0
    End Object
    Wheels(3)=RightRear
    Begin Object Class=KarmaParamsRBFull Name=KParams0
        KInertiaTensor(0)=1.2
        KInertiaTensor(3)=2.8
        KInertiaTensor(5)=3.2
        bKNonSphericalInertia=True
        KLinearDamping=0.05
        KAngularDamping=0.05
        KFriction=0.5
    End Object
    KParams=KParams0
}
