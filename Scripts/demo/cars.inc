// The cars that are parked in the footage. parked_cars.py writes their meshes, which call these macros.

#macro Coated(Colour, Opacity)
  texture { pigment { srgb Colour } finish { diffuse 0.95 specular 2 roughness 0.0006 reflection { 0.045, 1 falloff 5 } conserve_energy } }
#end
#macro Glass(Colour, Opacity)
  texture {
    pigment { srgbt <Colour.x, Colour.y, Colour.z, 1 - Opacity> }
    finish { specular 2 roughness 0.0006 reflection { 0.08, 1 falloff 5 } conserve_energy }
  }
#end
#macro Chrome(Colour, Opacity)
  texture { pigment { srgb Colour } finish { diffuse 0.1 specular 2 roughness 0.002 reflection { 0.9 metallic } } }
#end
#macro Alloy(Colour, Opacity)
  texture { pigment { srgb Colour } finish { diffuse 0.5 specular 0.5 roughness 0.03 metallic reflection { 0.3 metallic } } }
#end
#macro Matt(Colour, Opacity) texture { pigment { srgb Colour } finish { diffuse 1 specular 0.03 roughness 0.1 } } #end

#include "car_meshes.inc"

#macro Parked(Model, Colour, Z)
  object { Model Coated(Colour, 1) rotate y * Between(-1.5, 1.5) translate <FarKerb - Between(1.1, 1.25), 0, Z> }
#end

// They stand beyond the taxi's path, since the overlay cannot go behind them. The gap at z = 17 is for the README's picture.
Parked(Coupe, <0.42, 0.05, 0.06>, 11.2)
Parked(Van, <0.86, 0.86, 0.85>, 23.6)
Parked(Sedan, <0.06, 0.065, 0.07>, 38)
Parked(Sedan, <0.6, 0.62, 0.64>, 44)
Parked(Coupe, <0.12, 0.2, 0.36>, 50.5)
Parked(Sedan, <0.84, 0.84, 0.82>, 57)
#for (Along, 80, 200, 13) Parked(Sedan, (<1, 1, 1.04> * Between(0.1, 0.8)), Along + Between(0, 6)) #end
