// The steps that exist to mend a finding of `arris check`.

#include <arris/operators/split_sheets.h>
#include <arris/plugin.h>

ARRIS_PLUGIN(registry) {
  registry
      .add("split-sheets", "Give sheets that meet at non-manifold edges or points their own points",
           arris::split_sheets)
      .changes(arris::Change::topology)
      .details(
          "Nothing moves and no face is lost, but the sheets can then drift apart, so do this "
          "last. A fin is left with an open border.");
}
