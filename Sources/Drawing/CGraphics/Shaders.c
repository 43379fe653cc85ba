#include "CGraphics.h"

// Clang offers C23's #embed in older modes too.
#pragma clang diagnostic ignored "-Wc23-extensions"

const char *const lensSource = (const char[]){
#embed "../../../Assets/shaders/lens.glsl" suffix(, 0)
};

const char *const lightSource = (const char[]){
#embed "../../../Assets/shaders/light.glsl" suffix(, 0)
};

const char *const materialSource = (const char[]){
#embed "../../../Assets/shaders/material.glsl" suffix(, 0)
};

const char *const carVertexSource = (const char[]){
#embed "../../../Assets/shaders/car.vert" suffix(, 0)
};

const char *const carFragmentSource = (const char[]){
#embed "../../../Assets/shaders/car.frag" suffix(, 0)
};

const char *const shadowVertexSource = (const char[]){
#embed "../../../Assets/shaders/shadow.vert" suffix(, 0)
};

const char *const shadowFragmentSource = (const char[]){
#embed "../../../Assets/shaders/shadow.frag" suffix(, 0)
};
