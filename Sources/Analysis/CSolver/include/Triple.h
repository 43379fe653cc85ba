#pragma once

/// A 3D vector in a form that can be passed between Swift and C++.
typedef struct {
    double x, y, z;
} Triple;
