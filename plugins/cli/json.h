#pragma once

#include <string>
#include <vector>

#include "checkup.h"
#include "difference.h"
#include "job.h"
#include "summary.h"

/// @file
/// The program's reports as JSON. Bytes that are not UTF-8 become U+FFFD.

namespace arris::cli {

std::string to_json(const JobReport& report);
std::string to_json(const std::vector<JobReport>& batch);
std::string to_json(const std::string& file, const Asset& asset, const AssetSummary& summary);
std::string to_json(const std::string& file, const Checkup& checkup);
std::string to_json(const Difference& difference);

}  // namespace arris::cli
