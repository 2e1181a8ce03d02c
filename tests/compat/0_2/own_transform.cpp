// These headers left the name free in release 0.1.

#include <arris/operators/simplify.h>
#include <arris/operators/transform.h>

using namespace arris;

struct Transform {};

Transform own_transform() { return {}; }
