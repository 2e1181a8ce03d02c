// This header left the name free in release 0.1.

#include <arris/io/asset.h>

using namespace arris;

struct Image {};

Image own_image() { return {}; }
