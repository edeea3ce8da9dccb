// stb_image: encodes and decodes a picture as PNG and as JPEG.

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Side = 220, Channels = 3 };

static unsigned char Pixels[Side * Side * Channels];
static unsigned char Encoded[2 * sizeof(Pixels)];
static int EncodedSize;

static void append(void *Context, void *Bytes, int Size) {
  (void)Context;
  memcpy(Encoded + EncodedSize, Bytes, Size);
  EncodedSize += Size;
}

static long decode(void) {
  int Width = 0;
  int Height = 0;
  int Found = 0;
  unsigned char *Decoded =
      stbi_load_from_memory(Encoded, EncodedSize, &Width, &Height, &Found, Channels);
  long Sum = EncodedSize + Decoded[sizeof(Pixels) / 2];
  stbi_image_free(Decoded);
  EncodedSize = 0;
  return Sum;
}

int main(int Count, char **Arguments) {
  int Rounds = Count > 1 ? atoi(Arguments[1]) : 100;
  unsigned Noise = 1;
  long Sum = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    for (size_t I = 0; I < sizeof(Pixels); ++I) {
      Noise = Noise * 1664525 + 1013904223;
      Pixels[I] =
          (unsigned char)((I / Channels % Side * (I / Channels / Side) / 64) + (Noise >> 29));
    }
    stbi_write_png_to_func(append, NULL, Side, Side, Channels, Pixels, Side * Channels);
    Sum += decode();
    stbi_write_jpg_to_func(append, NULL, Side, Side, Channels, Pixels, 90);
    Sum += decode();
  }
  printf("%ld\n", Sum);
  return 0;
}
