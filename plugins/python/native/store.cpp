#include "store.h"

#include "failure.h"

namespace arris::python {
namespace {

Mesh& mesh_in(const MeshRef& ref) {
  if (ref.numbering != ref.store->numbering || ref.position >= ref.store->asset.meshes.size()) {
    throw Failure(kStaleHandle, "its asset's meshes have been replaced; take it from them again");
  }
  return ref.store->asset.meshes[ref.position].mesh;
}

}  // namespace

void Store::check_readable() const {
  if (is_taken_back) {
    throw Failure(kStaleHandle, "it was lent to an operator, which has returned; keep a copy()");
  }
  if (has_editor) {
    throw Failure(kBusy, "another thread, or a call under way, is editing this mesh or its asset");
  }
}

void Store::check_editable() const {
  check_readable();
  if (readers > 0) {
    throw Failure(kBusy, "another thread, or a call under way, is reading this mesh or its asset");
  }
}

const Asset& AssetRef::read() const {
  store->check_readable();
  return store->asset;
}

Asset& AssetRef::edit() const {
  store->check_editable();
  return store->asset;
}

AssetRef AssetRef::holding(Asset asset) {
  AssetRef ref;
  ref.store->asset = std::move(asset);
  return ref;
}

const Mesh& MeshRef::read() const {
  store->check_readable();
  return mesh_in(*this);
}

Mesh& MeshRef::edit() const {
  store->check_editable();
  return mesh_in(*this);
}

MeshRef MeshRef::holding(Mesh mesh) {
  MeshRef ref{std::make_shared<Store>()};
  ref.store->asset.meshes.emplace_back().mesh = std::move(mesh);
  return ref;
}

Claim::Claim(std::shared_ptr<Store> store, To use) : store_(std::move(store)), use_(use) {
  if (use == To::edit) {
    store_->check_editable();
    store_->has_editor = true;
  } else {
    store_->check_readable();
    ++store_->readers;
  }
}

Claim::~Claim() {
  if (use_ == To::edit) {
    store_->has_editor = false;
  } else {
    --store_->readers;
  }
}

}  // namespace arris::python
