// Making, finding again and resizing the file that a process's records go into.
//
// No descriptor is held as a rule, since programs close and reuse those that they do not know.

#ifndef TALLY_RT_STORE_PROFILE_FILE_H
#define TALLY_RT_STORE_PROFILE_FILE_H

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
/// The same without a descriptor. Mapped is where the file is mapped, by which it is found if it
/// has been moved.
long resizeProfileFile(const void *Mapped, uint64_t Size);
void removeProfileFile();

/// For a process that is about to give up its right to the folder, or its way there. It holds
/// descriptors from now on: of its file and, WithChildren, of a folder for its children's files.
void keepProfileWithinReach(bool WithChildren);
/// The same for layout::HeldCopiesFolder, if it is root's.
void holdCopyFolder();
/// A new descriptor of that folder if it is held, or else the negated error number.
long openHeldCopyFolder();
/// Comes after the change. Where it is needed, the folder's descriptor stays open across exec.
void handFolderOnIfOutOfReach();
/// Whether a program that this process starts would need that descriptor, and not get it.
bool newProgramsLackFolder();
/// For a program that closes a range of descriptors: the lowest held one among them, or 0. It will
/// be closed by exec instead.
unsigned spareHeldDescriptor(unsigned From, unsigned To);

/// Whether nothing leads to the file any more, so that it goes when the process does.
bool profileFileIsDeleted(const void *Mapped);
/// The negated number of an error that writing the file back has met, or 0.
long findWriteBackError(const void *Mapped);

/// A new descriptor for writing to the file, or the negated error number.
long reopenProfileFile(const void *Mapped);
/// Whether the file is on a disk of this machine's, and not in memory or across a network.
bool isOnOwnDisk(long Descriptor);

/// The absolute path last tried.
std::string_view profileFilePath();
/// The largest file that the process may write.
uint64_t fileSizeLimit();

} // namespace tally::rt

#endif
