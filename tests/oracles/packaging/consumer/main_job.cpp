// main_job INPUT OUTPUT PLUGIN: roughens a mesh, then raises the plugin's spikes on it.

#include <arris/io/files.h>
#include <arris/loader.h>
#include <arris/measure.h>
#include <arris/pipeline.h>

#include <iostream>

namespace {

absl::Status run(const char* input, const char* output, const char* plugin) {
  arris::Registry registry = arris::builtin_registry();
  ARRIS_TRY(arris::load_plugin(registry, plugin));
  ARRIS_ASSIGN(
      const arris::Pipeline job,
      arris::Pipeline::create(registry, {"weld", "mark-sharp", "normals", "subdivide:max-edge=5%",
                                         "displace:noise=fbm:amount=1%", "spike:height=0.1%",
                                         "split-fans", "split-seams", "tangents"}));
  ARRIS_ASSIGN(arris::Mesh mesh, arris::read_mesh(input));
  ARRIS_TRY(job.run(mesh));
  std::cout << (arris::is_closed(mesh) ? "closed" : "open") << '\n';
  return arris::write_mesh(mesh, output).status();
}

}  // namespace

int main(int count, char** words) {
  const absl::Status status = count == 4 ? run(words[1], words[2], words[3])
                                         : absl::InvalidArgumentError("give three files");
  if (!status.ok()) {
    std::cerr << status << '\n';
  }
  return status.ok() ? 0 : 1;
}
