// The carriageway, its markings, the kerbs and the pavements.

#macro Asphalt(Tone)
  texture {
    pigment {
      average pigment_map {
        [1.0 granite color_map { [0 Tone * 0.45] [0.7 Tone * 1.9] } scale 0.09]
        [1.0 wrinkles color_map { [0.2 Tone * 0.6] [0.8 Tone * 1.4] } scale <1.6, 1, 3>]
        [0.6 bozo color_map { [0.2 Tone * 0.6] [0.8 Tone * 1.4] } scale <0.5, 1, 30>] // polished by tyres
      }
    }
  }
#end

#declare Tarmac = rgb <0.135, 0.132, 0.13>;
plane {
  y, 0
  Asphalt(Tarmac)
  texture { pigment { wrinkles color_map { [0.55 rgbt <0, 0, 0, 1>] [0.85 rgbt <0.02, 0.018, 0.015, 0.6>] } scale <0.45, 1, 1.6> } } // stains
  texture { // cracks, here and there
    pigment {
      bozo scale 5
      pigment_map {
        [0.55 rgbt <0, 0, 0, 1>]
        [0.7 crackle turbulence 0.35 color_map { [0.004 rgbt <0.03, 0.03, 0.03, 0.3>] [0.014 rgbt <0, 0, 0, 1>] } scale 0.45]
      }
    }
  }
}
box { <6.6, 0, 10.5>, <8.1, 0.0004, 14> Asphalt(Tarmac * 0.78) }
box { <3, 0, 17>, <4.1, 0.0004, 22.5> Asphalt(Tarmac * 0.82) }

#macro RoadPaint(Colour)
  pigment { granite color_map { [0 Colour] [0.55 Colour * 0.88] [0.85 Colour * 0.4] } scale 0.35 }
#end
#macro Stripe(Left, Right, Near, Far) box { <Left, 0, Near>, <Right, 0.001, Far> } #end

#declare Zebra = 31;
union {
  #for (Along, -9, StreetEnd, 6)
    #if (abs(Along + 1.5 - Zebra) > 5) Stripe(5.94, 6.06, Along, Along + 3) #end
  #end
  #for (Along, -20, StreetEnd, 1.5)
    #if (abs(Along - Zebra) > 3) Stripe(FarKerb - 2.35, FarKerb - 2.25, Along, Along + 0.9) #end
  #end
  Stripe(2.62, 2.72, Zebra + 5, StreetEnd)
  #for (Across, 0.35, FarKerb - 0.5, 1) Stripe(Across, Across + 0.5, Zebra - 2, Zebra + 2) #end
  RoadPaint(rgb 0.6)
}

#declare BayNear = BayZ - 3.4;
#declare BayFar = BayZ + 7.5;
union {
  #for (Along, BayNear, BayFar - 0.5, 1.1) Stripe(2.62, 2.74, Along, Along + 0.75) #end
  Stripe(0.3, 2.74, BayNear - 0.12, BayNear)
  Stripe(0.3, 2.74, BayFar, BayFar + 0.12)
  text { ttf "cyrvetic.ttf" "TAXI" 1, 0 scale <0.92, 2.9, 0.001> rotate x * 90 translate <0.5, 0.0012, BayZ + 1.3> }
  RoadPaint(rgb <0.62, 0.45, 0.1>)
}

// The spot where the taxi stops. A test finds its blue disc in the footage.
cylinder { 0, y * 0.001, 0.36 RoadPaint(rgb 0.72) translate <BayX, 0, BayZ> }
cylinder { 0, y * 0.0015, 0.27 pigment { rgb <0.02, 0.14, 0.62> } translate <BayX, 0, BayZ> }

#declare CastIron = pigment { checker rgb <0.035, 0.032, 0.03>, rgb <0.11, 0.1, 0.09> scale 0.06 translate y * 0.03 }
cylinder { <4.9, 0, 8.6>, <4.9, 0.002, 8.6>, 0.38 pigment { CastIron } }
cylinder { <7.6, 0, 20>, <7.6, 0.002, 20>, 0.38 pigment { CastIron } }
box { <0.02, 0, 12>, <0.3, 0.003, 12.7> pigment { CastIron } }

// Slabs of differing tone, with dark joints.
#macro Slabs(Colour, Width, Length)
  texture {
    pigment {
      average pigment_map {
        [1 cells color_map { [0 Colour * 0.72] [1 Colour * 1.25] } scale <Width, 9, Length>]
        [1 granite color_map { [0 Colour * 1.2] [1 Colour * 0.55] } scale 0.5]
      }
    }
  }
  texture { pigment { gradient x color_map { [0.014 / Width rgbt <0.08, 0.07, 0.06, 0.3>] [0.02 / Width rgbt <0, 0, 0, 1>] } scale Width } }
  texture { pigment { gradient z color_map { [0.016 / Length rgbt <0.08, 0.07, 0.06, 0.3>] [0.024 / Length rgbt <0, 0, 0, 1>] } scale Length } }
#end

// Side is 1 where the pavement lies to the right of its kerb, and -1 where it lies to the left.
#macro Pavement(Edge, Side, Near, Far)
  union {
    box { <-0.3, 0, Near>, <0, 0.002, Far> Slabs(rgb <0.24, 0.235, 0.225>, 0.31, 0.5) }
    union {
      box { <0.025, 0, Near>, <0.22, Kerb, Far> }
      box { <0, 0, Near>, <0.03, Kerb - 0.025, Far> }
      cylinder { <0.025, Kerb - 0.025, Near>, <0.025, Kerb - 0.025, Far>, 0.025 }
      Slabs(rgb <0.37, 0.36, 0.34>, 5, 1) translate x * 0.0001
    }
    box { <0, 0, Near>, <60, Kerb - 0.004, Far> Slabs(rgb <0.33, 0.3, 0.26>, 0.45, 0.6) translate x * 0.22 }
    scale <Side, 1, 1> translate x * Edge
  }
#end
Pavement(0, -1, -20, StreetEnd)
Pavement(FarKerb, 1, -20, 65)
Pavement(FarKerb, 1, 73, StreetEnd)
