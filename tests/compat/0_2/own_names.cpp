// A host with names that these headers left free in release 0.1. It only has to compile.

#include <arris/pipeline.h>
#include <arris/plugin.h>

using namespace arris;

struct ReadOptions {};
struct WriteOptions {};

int main() {
  [[maybe_unused]] const ReadOptions reading;
  [[maybe_unused]] const WriteOptions writing;
  return 0;
}
