#pragma once

/// A vector, as it crosses between Swift and C++.
typedef struct {
    double x, y, z;
} Triple;
