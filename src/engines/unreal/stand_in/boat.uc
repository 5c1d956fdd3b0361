// What makes a boat of the car.
defaultproperties
{
    VehicleMass=5.0
    bCanSwim=True
    TransRatio=0.09
}
