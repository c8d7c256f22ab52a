// Prints the nanoseconds that tinyobjloader takes to load a file, and the triangles that it finds.
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

#include <chrono>
#include <iostream>

int main(int argc, char **argv) {
  auto start = std::chrono::steady_clock::now();
  tinyobj::ObjReader reader;
  if (argc != 2 || !reader.ParseFromFile(argv[1])) {
    std::cerr << reader.Error();
    return 1;
  }
  std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;
  size_t corners = 0;
  for (const auto &shape : reader.GetShapes()) corners += shape.mesh.indices.size();
  std::cout << took.count() << " " << corners / 3 << "\n";
}
