// Town houses with shops under them. Each is made with its front on z = 0, facing -z, from x = 0 to its width.

#declare Plasters = array[8] {
  rgb <0.56, 0.42, 0.26>, rgb <0.6, 0.56, 0.48>, rgb <0.38, 0.19, 0.13>, rgb <0.38, 0.42, 0.42>,
  rgb <0.6, 0.51, 0.37>, rgb <0.5, 0.35, 0.29>, rgb <0.64, 0.62, 0.58>, rgb <0.4, 0.41, 0.33>
}
#declare Paints = array[5] {
  rgb <0.02, 0.07, 0.05>, rgb <0.13, 0.025, 0.025>, rgb <0.025, 0.05, 0.1>, rgb <0.08, 0.045, 0.028>, rgb <0.04, 0.1, 0.11>
}
#declare Trades = array[8] { "FLOWERS", "BOOKS", "BAKERY", "CAFE", "CYCLES", "GROCER", "MUSIC", "TAILOR" }
#declare Stone = texture { Mottled(rgb <0.58, 0.55, 0.5>, 0.28, 0.6) }
#declare Iron = texture { pigment { rgb <0.02, 0.025, 0.025> } finish { specular 0.3 } }
#declare Tiles = texture { Mottled(rgb <0.42, 0.15, 0.07>, 0.35, 0.5) }
#declare Glazing = finish { diffuse 0.6 reflection { 0.1, 0.9 falloff 3 } }
#declare Storey = 3.1;
#declare ShopHeight = 4;
#declare Depth = 12;
#declare Built = 0;

// About the middle of its sill.
#macro Window(Paint, Shutters, Balcony)
  #local Foot = (Balcony ? -0.7 : 0);
  box { <-0.55, 0, 0.16>, <0.55, 1.8, 0.2> pigment { rgb <0.02, 0.028, 0.035> } finish { Glazing } }
  box { <-0.55, Between(0.7, 1.8), 0.15>, <0.55, 1.8, 0.2> pigment { rgb <0.5, 0.47, 0.4> } } // a blind
  union {
    box { <-0.03, 0, 0.11>, <0.03, 1.8, 0.2> }
    box { <-0.55, 1.25, 0.11>, <0.55, 1.3, 0.2> }
    box { <-0.66, 0, -0.03>, <-0.52, 1.8, 0.2> }
    box { <0.52, 0, -0.03>, <0.66, 1.8, 0.2> }
    box { <-0.72, 1.78, -0.09>, <0.72, 1.98, 0.2> }
    box { <-0.72, -0.1, -0.12>, <0.72, 0.02, 0.2> }
    #if (Balcony) box { <-0.95, Foot, -0.6>, <0.95, Foot + 0.12, 0> } #end
    texture { Stone }
  }
  #if (Balcony)
    union {
      #for (X, -0.9, 0.91, 0.12) cylinder { <X, Foot, -0.56>, <X, 0.35, -0.56>, 0.013 } #end
      box { <-0.92, 0.33, -0.58>, <0.92, 0.37, -0.54> }
      box { <-0.92, 0.33, -0.58>, <-0.88, 0.37, 0> }
      box { <0.88, 0.33, -0.58>, <0.92, 0.37, 0> }
      texture { Iron }
    }
  #elseif (Shutters)
    union {
      box { <-1.12, 0, -0.06>, <-0.67, 1.8, 0> }
      box { <0.67, 0, -0.06>, <1.12, 1.8, 0> }
      pigment { gradient y color_map { [0 Paint * 0.7] [1 Paint * 1.9] } scale 0.11 }
    }
  #end
#end

#macro Awning(Left, Right, Paint)
  union {
    box { <Left, 0, -1.35>, <Right, 0.02, 0> rotate x * -22 translate y * 2.95 }
    box { <Left, 2.26, -1.26>, <Right, 2.46, -1.24> }
    pigment { gradient x color_map { [0.5 Paint * 1.7] [0.5 rgb <0.6, 0.57, 0.5>] } scale 0.5 }
  }
#end

#macro Shop(Width, Paint, Trade, HasAwning)
  box {
    <0.5, 0, 0.17>, <Width - 0.5, 3, 0.2>
    pigment { cells color_map { [0.55 rgb 0.02] [0.8 rgb <0.16, 0.1, 0.05>] [1 rgb <0.2, 0.19, 0.15>] } scale 0.33 }
    finish { Glazing }
  }
  #local Panes = floor(Width / 1.8);
  union {
    box { <0.4, 2.95, -0.1>, <Width - 0.4, 3.65, 0.2> }
    box { <0.5, 0, 0.02>, <Width - 0.5 - (Width - 1) / Panes, 0.75, 0.2> }
    box { <0.5, 2.35, 0.08>, <Width - 0.5, 2.42, 0.2> }
    #for (Pane, 0, Panes)
      box { <-0.06, 0, 0>, <0.06, 3, 0.2> translate x * (0.55 + Pane * (Width - 1.1) / Panes) }
    #end
    pigment { Paint }
  }
  #local Name = text { ttf "timrom.ttf" Trade 0.03, 0.1 * x scale <0.62, 0.62, 1> }
  object { Name translate <(Width - max_extent(Name).x) / 2, 3.1, -0.13> pigment { rgb <0.9, 0.8, 0.55> } }
  #if (HasAwning) Awning(0.6, Width - 0.6, Paint) #end
#end

#macro Roof(Width, Height)
  box { <-0.05, Height - 0.45, -0.14>, <Width + 0.05, Height - 0.2, Depth> texture { Stone } }
  box { <-0.2, Height - 0.2, -0.4>, <Width + 0.2, Height, Depth> texture { Stone } }
  prism {
    0, Width, 4, <0, -0.45>, <2.9, Depth / 2>, <0, Depth>, <0, -0.45>
    rotate z * 90 translate <Width, Height, 0> texture { Tiles }
  }
  box { 0, <0.6, 3.1, 1> translate <Between(0.5, Width - 1), Height, 2> texture { Stone } }
#end

// Floors counts those above the shop. A building on a corner has windows in its side at x = Width too.
#macro Building(Width, Floors, OnCorner)
  #local Height = ShopHeight + Floors * Storey + 0.3;
  #local Bays = floor(Width / 2.5);
  #local Pitch = Width / Bays;
  #local Paint = Paints[mod(Built, 5)];
  #local Shutters = (mod(Built, 3) != 1);
  union {
    union {
      box { <0, 0, 0.2>, <Width, Height, Depth> }
      box { 0, <0.5, ShopHeight, 0.2> }
      box { <Width - 0.5, 0, 0>, <Width, ShopHeight, 0.2> }
      #for (Bay, 0, Bays)
        box { <max(0, (Bay - 0.5) * Pitch + 0.55), 3, 0>, <min(Width, (Bay + 0.5) * Pitch - 0.55), Height, 0.2> }
      #end
      #for (Floor, 0, Floors)
        #local Level = ShopHeight + Floor * Storey;
        box { <0, Level - 0.5, 0.001>, <Width, min(Height, Level + 0.8), 0.2> }
      #end
      Mottled(Plasters[mod(Built, 8)], 0.3, <0.7, 3, 0.7>)
    }
    box { <0, ShopHeight - 0.2, -0.16>, <Width, ShopHeight, 0> texture { Stone } }
    cylinder { <0.12, 0, -0.07>, <0.12, Height, -0.07>, 0.05 pigment { rgb 0.2 } }
    #for (Floor, 0, Floors - 1)
      #local Sill = ShopHeight + Floor * Storey + 0.8;
      #for (Bay, 0.5, Bays)
        union { Window(Paint, Shutters, (Floor = 0 & mod(Built, 2) = 1)) translate <Bay * Pitch, Sill, 0> }
      #end
    #end
    #if (OnCorner)
      #for (Floor, -1, Floors - 1)
        #for (Back, 2, Depth - 1, 2.7)
          union {
            Window(Paint, true, false)
            scale <1, 1, 0.4> rotate y * -90 translate <Width + 0.08, ShopHeight + Floor * Storey + 0.8, Back>
          }
        #end
      #end
    #end
    Shop(Width, Paint, Trades[mod(Built, 8)], (mod(Built, 3) != 2))
    Roof(Width, Height)
  }
  #declare Built = Built + 1;
#end

// A row along the street whose fronts are at x = Front, facing the road.
#macro Terrace(Front, Near, Far, FewestFloors, MostFloors)
  #local Count = floor((Far - Near) / 8.5);
  #local Width = (Far - Near) / Count;
  #for (Index, 0, Count - 1)
    object {
      Building(Width, floor(Between(FewestFloors, MostFloors + 0.99)), (Index = 0))
      rotate y * 90 translate z * (Near + (Index + 1) * Width)
      #if (Front < 0) scale <-1, 1, 1> #end
      translate x * Front
    }
  #end
#end

#macro ClockTower(X, Z)
  union {
    box { <-4, 0, 0>, <4, 34, 8> Mottled(rgb <0.72, 0.58, 0.4>, 0.15, 3) }
    #for (Level, 12, 34, 11) box { <-4.5, Level, -0.5>, <4.5, Level + 0.8, 8.5> texture { Stone } } #end
    cylinder { <0, 29, -0.2>, <0, 29, 0>, 2.4 pigment { rgb 0.9 } }
    box { <-0.2, 29, -0.3>, <0.2, 31, 0> texture { Iron } }
    box { <-1, 15, -0.1>, <1, 21, 0> texture { Iron } }
    cone { <0, 34.8, 4>, 4.6, <0, 46, 4>, 0 pigment { rgb <0.16, 0.36, 0.3> } }
    translate <X, 0, Z>
  }
#end
