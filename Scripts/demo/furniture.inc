// Trees, lamps and the other things that stand on the pavements.

#macro InBall()
  #local Point = <1, 1, 1>;
  #while (vlength(Point) > 1) #local Point = <Between(-1, 1), Between(-1, 1), Between(-1, 1)>; #end
  Point
#end

// A ball of leaves, of radius 1.
#declare Clump = mesh {
  #for (Leaf, 1, 650)
    #local At = vnormalize(InBall()) * Between(0.45, 1);
    triangle { At, At + vnormalize(InBall()) * 0.2, At + vnormalize(InBall()) * 0.2 }
  #end
}
#macro Leaves(Colour)
  texture {
    pigment { bozo color_map { [0.2 Colour * <0.55, 0.7, 0.7>] [0.8 Colour * <1.5, 1.25, 1>] } scale 0.35 }
    finish { diffuse 0.75, 0.3 specular 0.12 roughness 0.03 emission 0.02 }
  }
#end
#declare Green = rgb <0.1, 0.16, 0.04>;
#declare Bark = texture { Mottled(rgb <0.2, 0.15, 0.1>, 0.6, <0.08, 0.4, 0.08>) }

#declare WholeTree = union {
  cone { 0, 0.17, y * 4.2, 0.1 texture { Bark } }
  #for (Branch, 1, 42)
    #local Tip = InBall() * <1.9, 1.9, 1.9> + y * 5.7;
    cone { y * Between(2.8, 4.2), 0.05, Tip, 0.015 texture { Bark } }
    object { Clump rotate InBall() * 180 scale Between(0.7, 1) translate Tip Leaves(Green) }
  #end
}
#macro Tree(X, Z, Size)
  object { WholeTree rotate y * Between(0, 360) scale Size translate <X, Kerb, Z> }
  box { <-0.55, 0, -0.55>, <0.55, Kerb + 0.004, 0.55> Mottled(rgb <0.1, 0.07, 0.045>, 0.5, 0.1) translate <X, 0, Z> }
#end

#macro Bush(At, Size, Colour)
  union {
    sphere { 0, 0.62 pigment { Green * 0.3 } }
    object { Clump rotate InBall() * 180 Leaves(Colour) }
    object { Clump rotate InBall() * 180 scale 0.9 Leaves(Green) }
    scale Size translate At
  }
#end

// A lawn behind a hedge, to the left of x = Edge and as far as z = Far.
#macro Park(Edge, Far)
  box { <-60, 0, -20>, <Edge, Kerb + 0.03, Far> Mottled(rgb <0.1, 0.15, 0.04>, 0.4, 0.4) }
  box { <Edge - 0.1, 0, -20>, <Edge + 0.1, 0.35, Far> texture { Stone } }
  #for (Z, 6, Far, 0.55) Bush(<Edge - 0.7, Between(0.6, 0.75), Z>, Between(0.6, 0.72), Green) #end
  Tree(Edge - 4.5, 21, 1.05)
  Tree(Edge - 11, 31, 1.25)
  Tree(Edge - 1.6, 3.2, 0.95) // out of sight, for its shadow
  Tree(Edge - 1.8, 9.5, 0.9)
  #for (X, -22, -60, -2.2) Bush(<X, 1.4, Far + Between(0, 3)>, Between(2.2, 3.2), Green) #end
#end

// Its arm reaches toward -x, before it is turned.
#macro StreetLamp(X, Z, Turn)
  union {
    cone { 0, 0.11, y * 1.1, 0.075 }
    cone { y * 1.1, 0.06, y * 6.2, 0.04 }
    cylinder { y * 6.15, <-1.1, 6.45, 0>, 0.03 }
    sphere { 0, 1 scale <0.42, 0.09, 0.17> translate <-1.35, 6.45, 0> }
    texture { Iron } rotate y * Turn translate <X, Kerb, Z>
  }
#end

#macro Bollard(X, Z)
  union { cylinder { 0, y * 0.8, 0.05 } sphere { y * 0.84, 0.07 } texture { Iron } translate <X, Kerb, Z> }
#end

#macro TaxiSign(X, Z)
  union {
    cylinder { 0, y * 2.9, 0.032 pigment { rgb 0.4 } finish { specular 0.5 } }
    box { <-0.38, 2.4, -0.05>, <0.38, 2.88, -0.035> pigment { rgb 0.8 } }
    box { <-0.355, 2.425, -0.052>, <0.355, 2.855, -0.04> pigment { rgb <0.65, 0.45, 0.04> } }
    text { ttf "cyrvetic.ttf" "TAXI" 0.01, 0 scale <0.28, 0.32, 1> translate <-0.3, 2.52, -0.056> pigment { rgb 0.01 } }
    translate <X, Kerb, Z>
  }
#end

#macro Bench(X, Z)
  union {
    #for (Slat, 0, 3)
      box { <Slat * 0.11, 0.42, -0.9>, <Slat * 0.11 + 0.09, 0.46, 0.9> }
      box { <-0.05, 0.52 + Slat * 0.1, -0.9>, <-0.01, 0.6 + Slat * 0.1, 0.9> }
    #end
    #for (End, -0.75, 0.75, 1.5)
      box { <-0.09, 0, End - 0.025>, <-0.04, 0.9, End + 0.025> texture { Iron } }
      box { <0.36, 0, End - 0.025>, <0.41, 0.42, End + 0.025> texture { Iron } }
    #end
    Mottled(rgb <0.36, 0.18, 0.07>, 0.3, <0.05, 0.05, 1>) translate <X, Kerb, Z>
  }
#end

#macro Planter(X, Z)
  cone { <X, Kerb, Z>, 0.3, <X, 0.62, Z>, 0.42 Mottled(rgb <0.32, 0.15, 0.09>, 0.4, 0.2) }
  #for (Turn, 0, 300, 60) Bush(<X, 0.76, Z> + vrotate(x * 0.22, y * Turn), 0.27, rgb <0.4, 0.05, 0.11>) #end
#end
