# Writes OUTPUT, a C++ file that holds every .cl file below SOURCE_DIR.
file(GLOB_RECURSE files RELATIVE "${SOURCE_DIR}" "${SOURCE_DIR}/*.cl")
list(SORT files)
set(entries "")
foreach(name IN LISTS files)
  file(READ "${SOURCE_DIR}/${name}" text)
  string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"runtime/source.hpp\"

std::span<const clsignal::runtime::EmbeddedFile> clsignal::runtime::embedded_files() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
")
