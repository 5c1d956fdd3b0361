//! The bytes behind a glTF: the files that it names, and its arrays of numbers, compressed or not.

use std::path::{Path, PathBuf};

use draco_gltf::{
    Error, GltfError, Import, ImportOptions, JsonRef as Json, MeshIndex, PackedGeometry, PrimitiveIndex,
    ResourceLimits, ResourceResolver,
};

use super::{index, list};
use crate::geometry::scene::MAX_BYTES;

pub(super) const MAX_POINTS: usize = 20_000_000;
pub(super) const MAX_TRIANGLES: usize = 100_000_000;

pub(super) struct Data<'a> {
    import: Import,
    folder: Folder<'a>,
}

/// Where the files that a glTF names are.
struct Folder<'a>(&'a Path);

impl Folder<'_> {
    fn file(&self, uri: &str) -> PathBuf {
        self.0.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
    }
}

impl ResourceResolver for Folder<'_> {
    fn resolve(&self, uri: &str) -> Result<Vec<u8>, GltfError> {
        let file = self.file(uri);
        let refusal = |why: &str| GltfError::Unsupported(format!("{} {why}", file.display()));
        match file.metadata() {
            Ok(about) if about.is_file() && about.len() <= MAX_BYTES => Ok(std::fs::read(&file)?),
            Ok(_) => Err(refusal("is not a plain file of at most 1 GB")),
            Err(_) => Err(refusal("is missing")),
        }
    }
}

/// An accessor's elements, one after another.
pub(super) struct Array {
    bytes: Vec<u8>,
    components: usize,
    /// glTF's code for the type of each component.
    kind: u32,
    normalized: bool,
}

impl Array {
    fn size(&self) -> usize {
        match self.kind {
            5120 | 5121 => 1,
            5122 | 5123 => 2,
            _ => 4,
        }
    }

    fn number(&self, bytes: &[u8]) -> f64 {
        let (number, full) = match (self.kind, bytes) {
            (5120, &[byte]) => (f64::from(byte as i8), 127.0),
            (_, &[byte]) => (f64::from(byte), 255.0),
            (5122, &[low, high]) => (f64::from(i16::from_le_bytes([low, high])), 32767.0),
            (_, &[low, high]) => (f64::from(u16::from_le_bytes([low, high])), 65535.0),
            (5125, &[a, b, c, d]) => return f64::from(u32::from_le_bytes([a, b, c, d])),
            (_, &[a, b, c, d]) => return f64::from(f32::from_le_bytes([a, b, c, d])),
            _ => return f64::NAN,
        };
        if self.normalized { (number / full).max(-1.0) } else { number }
    }

    /// The first `N` components of each element. There are none if it has fewer.
    pub fn elements<const N: usize>(&self) -> impl Iterator<Item = [f32; N]> {
        let size = self.size();
        let elements = self.bytes.chunks_exact(size * self.components.max(1)).filter(|_| self.components >= N);
        elements.map(move |bytes| std::array::from_fn(|at| self.number(&bytes[at * size..][..size]) as f32))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.bytes.chunks_exact(self.size()).map(|bytes| self.number(bytes) as u32).collect()
    }
}

/// The arrays of one primitive.
pub(super) struct Arrays<'a> {
    data: &'a Data<'a>,
    primitive: Json<'a>,
    decoded: Option<PackedGeometry>,
}

impl Arrays<'_> {
    pub fn attribute(&self, name: &str) -> Result<Option<Array>, String> {
        let Some(decoded) = &self.decoded else { return self.data.array(self.primitive.at("attributes").at(name)) };
        Ok(decoded.attributes().iter().find(|attribute| attribute.semantic() == name).map(|attribute| Array {
            bytes: attribute.bytes().to_vec(),
            components: attribute.components().into(),
            kind: attribute.component_type().to_gltf(),
            normalized: attribute.normalized(),
        }))
    }

    /// What only changes the looks is done without, if it is damaged.
    pub fn optional<const N: usize>(&self, name: &str, count: usize) -> Option<Vec<[f32; N]>> {
        let elements: Vec<_> = self.attribute(name).ok()??.elements().collect();
        (elements.len() == count && elements.as_flattened().iter().all(|number| number.is_finite())).then_some(elements)
    }

    pub fn indices(&self) -> Result<Option<Array>, String> {
        let Some(decoded) = &self.decoded else { return self.data.array(self.primitive.at("indices")) };
        Ok(decoded.indices().map(|indices| Array {
            bytes: indices.bytes().to_vec(),
            components: 1,
            kind: indices.component_type().to_gltf(),
            normalized: false,
        }))
    }
}

impl<'a> Data<'a> {
    pub fn read(bytes: &[u8], folder: &'a Path) -> Result<Self, String> {
        let folder = Folder(folder);
        let most = Some(MAX_BYTES as usize);
        let mut options = ImportOptions {
            resolver: Some(&folder),
            limits: ResourceLimits { max_resource_bytes: most, max_total_buffer_bytes: most, ..Default::default() },
            ..Default::default()
        };
        options.draco_decode_limits.max_points = MAX_POINTS as u64;
        options.draco_decode_limits.max_faces = MAX_TRIANGLES as u64;
        let import = draco_gltf::import_slice_with_options(bytes, &options).map_err(|fault| match fault {
            Error::Container(GltfError::Unsupported(why)) => why,
            fault => format!("it is not valid glTF: {fault}"),
        })?;
        Ok(Self { import, folder })
    }

    pub fn json(&self) -> Json<'_> {
        self.import.document().as_json()
    }

    /// The entry of one of the file's lists that `reference` gives the index of, or null.
    pub fn item(&self, list: &str, reference: Json) -> Json<'_> {
        self.json().at(list).at(index(reference).unwrap_or(usize::MAX))
    }

    pub fn companions(&self) -> Vec<PathBuf> {
        let sources = ["buffers", "images"].into_iter().flat_map(|name| list(self.json().at(name)));
        let uris = sources.filter_map(|source| source.at("uri").as_str()).filter(|uri| !uri.starts_with("data:"));
        uris.map(|uri| self.folder.file(uri)).collect()
    }

    /// How many elements an accessor says that it has.
    pub fn count(&self, accessor: Json) -> usize {
        index(self.item("accessors", accessor).at("count")).unwrap_or(0)
    }

    pub fn array(&self, accessor: Json) -> Result<Option<Array>, String> {
        let Some(number) = index(accessor) else { return Ok(None) };
        // One without a buffer is filled with zeros, however long it says that it is.
        if self.count(accessor) > 3 * MAX_POINTS {
            return Err(format!("its accessor {number} is far too long"));
        }
        let read = self.import.accessor_source().read_accessor(number);
        let read = read.map_err(|fault| format!("its accessor {number} cannot be read: {fault}"))?;
        Ok(Some(Array {
            bytes: read.bytes,
            components: read.components.into(),
            kind: read.component_type,
            normalized: read.normalized,
        }))
    }

    pub fn arrays(&'a self, mesh: usize, number: usize) -> Result<Arrays<'a>, String> {
        let primitive = self.json().at("meshes").at(mesh).at("primitives").at(number);
        let decoded = primitive.at("extensions").get("KHR_draco_mesh_compression").map(|_| {
            self.import.read_primitive(PrimitiveIndex::new(MeshIndex(mesh), number)).map_err(|fault| {
                format!("its KHR_draco_mesh_compression cannot be decoded ({fault}). Export it without compression")
            })
        });
        Ok(Arrays { data: self, primitive, decoded: decoded.transpose()? })
    }

    pub fn image(&self, image: Json) -> Result<Vec<u8>, String> {
        match (image.at("uri").as_str(), index(image.at("bufferView"))) {
            (Some(uri), _) => draco_gltf::resolve_resource_uri(uri, Some(&self.folder), Some(MAX_BYTES as usize))
                .map_err(|fault| if let GltfError::Unsupported(why) = fault { why } else { fault.to_string() }),
            (_, Some(view)) => self.import.accessor_source().read_buffer_view(view).map_err(|fault| fault.to_string()),
            _ => Err("it has no data".to_owned()),
        }
    }
}
