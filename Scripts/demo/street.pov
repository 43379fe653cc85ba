// The demo's street, as a panorama from the rider's camera.
// Metres. x is to the right across the street, from the near kerb; y is up from the road; z is along the street.
#version 3.7;
#include "shot.inc" // written by make_demo.py: the place, the time, the camera and the bay
#include "sunpos.inc"

global_settings {
  assumed_gamma 1
  max_trace_level 5
  radiosity {
    pretrace_start 0.04 pretrace_end 0.005
    count 50 nearest_count 8 error_bound 0.9 minimum_reuse 0.012 recursion_limit 1 always_sample off
  }
}
#default { finish { diffuse 0.8 } }

camera {
  spherical angle PanoramaWidth PanoramaHeight
  rotate y * PanoramaMiddle
  translate <CameraX, CameraHeight, 0>
}

// The panorama is exposed for its highlights. footage.py brightens it, and gives it a camera's tone curve.
#declare Exposure = 0.4;

// SunPos has north along +z.
#declare Sun = vnormalize(SunPos(Year, Month, Day, Hour, Minute, 0, Latitude, Longitude));
light_source { vrotate(Sun, -y * StreetHeading) * 5000 rgb <2.1, 1.92, 1.62> * Exposure parallel point_at 0 }

#declare Haze = rgb <0.95, 1.05, 1.2> * Exposure;
sky_sphere {
  pigment {
    gradient y
    color_map {
      [0 Haze] [0.08 rgb <0.62, 0.82, 1.12> * Exposure] [0.3 rgb <0.27, 0.45, 0.85> * Exposure] [0.7 rgb <0.22, 0.32, 0.56> * Exposure]
    }
  }
  pigment {
    bozo turbulence 0.55 octaves 7 omega 0.55 lambda 2.4
    color_map { [0.56 rgbt <0.6, 0.6, 0.6, 1>] [0.68 rgbt <0.6, 0.6, 0.6, 0.12>] [1 rgb <0.4, 0.42, 0.46>] }
    scale <0.2, 0.06, 0.2> translate <3.1, 0.42, 1>
  }
}
fog { fog_type 2 distance 3200 color Haze fog_offset 12 fog_alt 14 }

#declare Dice = seed(7);
#macro Between(Low, High) (Low + (High - Low) * rand(Dice)) #end
#macro Pick(Choices) Choices[floor(rand(Dice) * 0.999 * dimension_size(Choices, 1))] #end

// A colour with stains of about the given size.
#macro Mottled(Colour, Contrast, Size)
  pigment { wrinkles color_map { [0.2 Colour * (1 - Contrast)] [0.8 Colour * (1 + Contrast)] } scale Size }
#end

#declare FarKerb = 11;
#declare Kerb = 0.12;
#declare StreetEnd = 330;

#include "road.inc"
#include "buildings.inc"
#include "furniture.inc"
#include "cars.inc"

// The far side, with two side streets.
#declare FarFront = FarKerb + 4.2;
Terrace(FarFront, -6, 63, 2, 3)
Terrace(FarFront, 75, 170, 3, 4)
Terrace(FarFront, 182, StreetEnd, 3, 5)
#for (Along, 10.7, StreetEnd - 10, 17.25)
  #if (abs(Along - 69) > 7) Tree(FarKerb + 1.1, Along, Between(0.8, 1)) #end
#end
#for (Along, 19.5, StreetEnd, 34.5) StreetLamp(FarKerb + 0.5, Along, 0) #end
#for (Along, 6, 24, 2.2) Bollard(FarKerb + 0.35, Along) #end

// The near side: a park, then houses low enough to leave the road in the sun.
// Nothing stands between the camera and the taxi's path, since the overlay cannot go behind it.
Terrace(-6.5, 44, 120, 2, 2)
Terrace(-6.5, 130, StreetEnd, 2, 3)
Park(-5.2, 43)
#for (Along, 21, StreetEnd - 10, 17) Tree(-3, Along, Between(0.75, 0.92)) #end
#for (Along, 29, StreetEnd, 34) StreetLamp(-1.7, Along, 180) #end
TaxiSign(-1.75, 12.5)
Bench(-4.6, 13)
Planter(-2.4, 11.4)

// What closes the view.
object { Building(44, 4, false) translate <-17, 0, StreetEnd + 14> }
ClockTower(5, StreetEnd + 8)
