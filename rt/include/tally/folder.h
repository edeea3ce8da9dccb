/* Not for programs to include. The wrappers name it as an input of an object that depends on the
 * folder in which it is compiled. ccache's direct mode would overlook that folder, but it keeps
 * away from any input that mentions __TIME__, and then asks the wrapper. */
