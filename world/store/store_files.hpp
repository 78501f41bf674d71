// The store and its copies as files: what may lie beside one, and how a new one comes to be there whole.
#pragma once

#include <filesystem>
#include <functional>

namespace ilk {

[[nodiscard]] std::filesystem::path log_of(const std::filesystem::path& store);

// Before SQLite opens it: refuses a store that has been emptied, or whose log is missing its store or is
// another's.
void check_store_files(const std::filesystem::path& store, bool is_to_be_written);

// `fill` is given an empty, private file of another name. One that a crash cut short could pass for a store.
void make_whole(const std::filesystem::path& file,
                const std::function<void(const std::filesystem::path&)>& fill);

}  // namespace ilk
