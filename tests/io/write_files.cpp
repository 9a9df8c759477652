// Writes a few small files, for faults_test.sh to interrupt:
//   write_files folder PATH TEXT NAME...   each name in the folder gets the text
//   write_files open PATH                  only tidies up the folder
//   write_files file PATH TEXT
//   write_files replace PATH TEXT
#include <exception>
#include <foldwise/io/output_file.hpp>
#include <foldwise/io/output_folder.hpp>
#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.at(0) == "file") {
    foldwise::OutputFile(words.at(1)).write(words.at(2) + '\n');
  } else if (words.at(0) == "replace") {
    foldwise::replace_file(words.at(1), words.at(2) + '\n');
  } else {
    const foldwise::OutputFolder folder(words.at(1));
    std::vector<foldwise::NamedText> files;
    for (std::size_t k = 3; k < words.size(); ++k) files.push_back({words[k], words[2] + '\n'});
    if (words[0] == "folder") folder.write(files);
  }
  return 0;
} catch (const foldwise::Error& error) {
  std::cerr << error.code() + ' ' + error.what() + '\n';  // in one piece, since several runs share the stream
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
