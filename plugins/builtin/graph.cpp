// The operators that rest on the mesh's graph views.

#include <arris/operators/orient.h>
#include <arris/plugin.h>

ARRIS_PLUGIN(registry) {
  using arris::Change;

  registry.add("orient", "Wind each component one way, and closed ones outward", arris::orient)
      .changes(Change::topology | Change::normals)
      .details(
          "An open component takes the winding of most of its area. Weld first, as faces that "
          "share no points do not hang together.");
}
