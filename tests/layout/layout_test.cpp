#include <map>
#include <set>

#include <gmock/gmock.h>

#include "spillway/io/files/files.hpp"
#include "spillway/io/text/text.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

// The build keeps the layers in order. These tests do the same for the folders within a layer.

namespace spillway::testing {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// What the files of each folder of the product include.
std::map<std::string, Names> includes_by_folder() {
  constexpr std::string_view directive = "#include ";
  std::map<std::string, Names> includes;
  for (const char* layer : {"models", "io", "sim", "analysis", "cli"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(source_folder() / layer)) {
      if (file.extension() != ".cpp" && file.extension() != ".hpp") continue;
      const std::string text = read_file(file);
      for (const std::string_view line : split(text, '\n')) {
        if (!line.starts_with(directive)) continue;
        const std::string_view header = words_of(line)[1];
        includes[file.parent_path().lexically_relative(source_folder())].emplace(
            header.substr(1, header.size() - 2));
      }
    }
  }
  return includes;
}

Names folders_that_include(std::string_view prefix) {
  Names folders;
  for (const auto& [folder, headers] : includes_by_folder()) {
    for (const std::string& header : headers) {
      if (header.starts_with(prefix)) folders.insert(folder);
    }
  }
  return folders;
}

TEST(Layout, NoFolderDependsOnItselfThroughOthers) {
  std::map<std::string, Names> needs;
  for (const auto& [folder, headers] : includes_by_folder()) {
    for (const std::string& header : headers) {
      if (!header.starts_with("spillway/")) continue;
      const std::string other = fs::path(header).parent_path().lexically_relative("spillway");
      if (other != folder) needs[folder].insert(other);
    }
  }
  ASSERT_THAT(needs["sim/run"], ::testing::Contains("sim/engine"));

  // Taking away the folders that need nothing more leaves only cycles, and what stands on them.
  for (std::size_t before = 0; before != needs.size();) {
    before = needs.size();
    for (auto& [folder, others] : needs) {
      std::erase_if(others, [&](const std::string& other) { return !needs.contains(other); });
    }
    std::erase_if(needs, [](const auto& entry) { return entry.second.empty(); });
  }
  EXPECT_THAT(needs, ::testing::IsEmpty());
}

TEST(Layout, EachLibraryHasOneHome) {
  EXPECT_EQ(folders_that_include("simgrid"), Names{"sim/engine"});
  EXPECT_EQ(folders_that_include("xbt"), Names{"sim/engine"});
  EXPECT_EQ(folders_that_include("yaml-cpp"), Names{"io/yaml"});
  EXPECT_EQ(folders_that_include("nlohmann"), Names{"io/json"});
}

TEST(Layout, ModelsUseNoFilesAndNoClock) {
  for (const char* header : {"filesystem", "fstream", "chrono", "ctime", "dlfcn.h"}) {
    EXPECT_THAT(folders_that_include(header),
                ::testing::Each(::testing::Not(::testing::StartsWith("models"))))
        << header;
  }
}

// The linker keeps any one copy of an inline function, so a slow copy must not exist.
TEST(Layout, OnlyOptimisedCodeHoldsCopiesOfTheEngine) {
  const Finished holders =
      run_shell("cd '" + build_folder().string() +
                "' && find analysis cli sim -name '*.o' | xargs nm --print-file-name --demangle"
                " | grep -E ' W .*spillway::(Function<|Pool::|LifeToken::|Clock::|Timer::|Meter::)'"
                " | sed 's/.cpp.o:.*//; s|.*/||' | sort -u");
  ASSERT_THAT(holders.out, ::testing::HasSubstr("sim_cassandra")) << holders.err;
  for (const char* slow : {"analysis", "cli\n", "scenario", "wording", "calibration", "judge"})
    EXPECT_THAT(holders.out, ::testing::Not(::testing::HasSubstr(slow)));
}

}  // namespace
}  // namespace spillway::testing
