# Writes OUTPUT, a C++ file in which FUNCTION returns every file below SOURCE_DIR that matches PATTERN.
file(GLOB_RECURSE files RELATIVE "${SOURCE_DIR}" "${SOURCE_DIR}/${PATTERN}")
list(SORT files)
list(LENGTH files count)
set(entries "")
foreach(name IN LISTS files)
  file(READ "${SOURCE_DIR}/${name}" text)
  string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include <array>
#include <string_view>

#include \"${HEADER}\"

std::span<const clsignal::runtime::EmbeddedFile> clsignal::${FUNCTION}() {
  // The literals know their lengths. Counting the characters would pass Clang's limit for constant expressions.
  using namespace std::string_view_literals;
  static constexpr std::array<runtime::EmbeddedFile, ${count}> files{{
${entries}  }};
  return files;
}
")
