// What the runtime and the reader agree on: the groups that a function belongs to.

#ifndef TALLY_RT_FORMAT_GROUP_NAMES_H
#define TALLY_RT_FORMAT_GROUP_NAMES_H

#include <string_view>

namespace tally {

constexpr std::string_view withoutSpaces(std::string_view Text) {
  while (!Text.empty() && Text.front() == ' ')
    Text.remove_prefix(1);
  while (!Text.empty() && Text.back() == ' ')
    Text.remove_suffix(1);
  return Text;
}

/// Those in List, which has commas between them; if there are none, its library.
template <typename Action>
void forEachGroup(std::string_view List, std::string_view Library, Action Act) {
  bool HasAny = false;
  for (size_t Start = 0, End = 0; End <= List.size(); ++End) {
    if (End != List.size() && List[End] != ',')
      continue;
    if (std::string_view Name = withoutSpaces({List.data() + Start, End - Start}); !Name.empty()) {
      HasAny = true;
      Act(Name);
    }
    Start = End + 1;
  }
  if (HasAny || Library.empty())
    return;
  // "libz.so.1.2" is "libz", so that its name outlasts its version.
  for (size_t At = 1; At + 3 <= Library.size(); ++At)
    if (Library[At] == '.' && Library[At + 1] == 's' && Library[At + 2] == 'o' &&
        (At + 3 == Library.size() || Library[At + 3] == '.'))
      Library = {Library.data(), At};
  Act(Library);
}

} // namespace tally

#endif
