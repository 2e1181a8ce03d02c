#include "formats/block_output.h"

#include <arris/parallel.h>

#include <vector>

#include "files/output_files.h"

namespace arris::io {

void Block::grow(std::size_t count) { bytes_.resize(2 * (size_ + count)); }

absl::StatusOr<BlockOutput> BlockOutput::open(const Target& target, std::size_t total_rows) {
  ARRIS_ASSIGN(OutputFile* const file, target.files.create(target.path));
  return BlockOutput(*file, target.context, total_rows);
}

void BlockOutput::write(std::string_view bytes) { file_->write(bytes); }

absl::Status BlockOutput::write_rows(std::size_t count, const Format& format) {
  constexpr std::size_t kBlockRows = 4096;
  // Only the calling thread may report progress, so the blocks go in waves.
  constexpr std::size_t kWaveRows = 64 * kBlockRows;
  struct alignas(64) Lane {
    Block block;
  };
  std::vector<Lane> lanes(lane_count(*context_));
  for (std::size_t first = 0; first < count; first += kWaveRows) {
    const std::size_t rows = std::min(kWaveRows, count - first);
    parallel_in_order(
        *context_, rows,
        [&](std::size_t begin, std::size_t end, std::size_t lane) {
          lanes[lane].block.clear();
          format(static_cast<std::uint32_t>(first + begin), static_cast<std::uint32_t>(first + end),
                 lanes[lane].block);
        },
        [&](std::size_t lane) { write(lanes[lane].block.view()); }, kBlockRows);
    rows_written_ += rows;
    ARRIS_TRY(context_->checkpoint(static_cast<double>(rows_written_) /
                                   static_cast<double>(std::max(total_rows_, rows_written_))));
  }
  return absl::OkStatus();
}

}  // namespace arris::io
