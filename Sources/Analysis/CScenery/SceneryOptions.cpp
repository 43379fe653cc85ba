#include "SceneryOptions.h"

const SceneryOptions sceneryOptions = options;
