// The families of the main job's operators, as one loadable plugin.

#include <arris/plugin.h>

ARRIS_DECLARE_MODULE(repair);
ARRIS_DECLARE_MODULE(shading);
ARRIS_DECLARE_MODULE(refine);
ARRIS_DECLARE_MODULE(deform);
ARRIS_DECLARE_MODULE(uv);

ARRIS_PLUGIN(registry) {
  arris_module_repair(registry);
  arris_module_shading(registry);
  arris_module_refine(registry);
  arris_module_deform(registry);
  arris_module_uv(registry);
}
