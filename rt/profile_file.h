// Making, finding again and resizing the file that a process's records go into.

#ifndef TALLY_RT_PROFILE_FILE_H
#define TALLY_RT_PROFILE_FILE_H

#include <cstdint>
#include <string_view>

namespace tally::rt {

/// Fixes the folder for this process and its forked children, wherever they go later.
void chooseOutputFolder(std::string_view Folder);

/// Makes a new file, named Name or close to it, and never an existing one or through a link.
/// Returns its descriptor, or the negated error number.
long createProfileFile(std::string_view Name);
/// Gives the file its name. Until then readers pass over it, so a kill leaves none half made.
void publishProfileFile();
/// Returns the negated error number on failure, and never raises SIGXFSZ.
long resizeProfileFile(long Descriptor, uint64_t Size);
/// The same without a descriptor. It fails if the path no longer leads to the file.
long resizeProfileFile(uint64_t Size);
void removeProfileFile();
/// The absolute path last tried.
std::string_view profileFilePath();
/// The largest file that the process may write.
uint64_t fileSizeLimit();

} // namespace tally::rt

#endif
