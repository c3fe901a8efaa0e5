use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::FileError;

const PART: [&str; 2] = [".hein-", ".part"];

/// Writes a hidden file beside `path` and renames it, so that no reader sees a part of it.
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    write_whole_with(path, |file| file.write_all(contents))
}

/// Like [`write_whole`], for contents that `fill` writes piece by piece.
pub(crate) fn write_whole_with(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), FileError> {
    let write = || {
        let Some((mut part, target)) = begin(path)? else {
            return fill(&mut File::create(path)?);
        };
        fill(part.as_file_mut())?;
        part.as_file().sync_data()?;
        part.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(FileError::on("write", path))
}

/// Refuses a file that cannot be made where it is, before a long job that would end in writing it.
pub(crate) fn check_writable(path: &Path) -> Result<(), FileError> {
    begin(path).map(drop).map_err(FileError::on("write", path))
}

/// The hidden file and the one that it is to replace. `None` for a device or a pipe, such as
/// /dev/stdout, since a rename would put a plain file in its place.
fn begin(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let permissions = match path.metadata() {
        Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
        Ok(found) if !found.is_file() => return Ok(None),
        Ok(found) if found.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        found => found.ok().map(|found| found.permissions()),
    };
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    if folder.is_some_and(|folder| folder.try_exists().is_ok_and(|exists| !exists)) {
        return Err(io::Error::other("its folder does not exist"));
    }
    let folder = folder.unwrap_or(Path::new("."));
    remove_leftovers(folder);
    // Opened by hand, because tempfile's own files are private to their owner.
    let part =
        tempfile::Builder::new().prefix(PART[0]).suffix(PART[1]).make_in(folder, |name| {
            let file = File::create_new(name)?;
            // Where files cannot be locked, none is taken for a leftover either.
            let _ = file.lock();
            // Another process may have taken it for one just before the lock. Then a new name is tried.
            if name.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
        })?;
    if let Some(permissions) = permissions {
        // Some file systems have no permissions, which is no reason to stop.
        let _ = part.as_file().set_permissions(permissions);
    }
    Ok(Some((part, target)))
}

pub(crate) fn is_part_file(name: &str) -> bool {
    name.starts_with(PART[0]) && name.ends_with(PART[1])
}

/// Removes the hidden files of writers that were killed, once for each folder. A living writer
/// holds a lock on its own.
fn remove_leftovers(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_part = is_part_file(&entry.file_name().to_string_lossy())
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if let Some(Ok(file)) = is_part.then(|| File::open(entry.path()))
            && file.try_lock().is_ok()
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Whether two names lead to one file, or would once it is written.
pub(crate) fn is_one_file(one: &Path, other: &Path) -> bool {
    let resolved = |path: &Path| {
        // A link may lead to a file that is still to be written.
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        let path = std::iter::successors(std::path::absolute(path).ok(), follow).take(40).last()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    one == other
        || is_linked(one, other)
        || resolved(one).is_some_and(|it| resolved(other) == Some(it))
}

#[cfg(unix)]
fn is_linked(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|one| identity(other) == Some(one))
}

#[cfg(not(unix))]
fn is_linked(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_a_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        write_whole(&path, b"first").unwrap();
        write_whole(&path, b"second").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"second");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_private_file_stays_private_and_a_read_only_one_is_kept() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        let set_mode = |mode| std::fs::set_permissions(&path, PermissionsExt::from_mode(mode));
        write_whole(&path, b"first").unwrap();
        set_mode(0o600).unwrap();
        write_whole(&path, b"second").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        set_mode(0o444).unwrap();
        assert!(write_whole(&path, b"third").unwrap_err().to_string().contains("read-only"));
        assert_eq!(std::fs::read(&path).unwrap(), b"second");
    }

    #[test]
    fn what_a_killed_writer_left_is_removed_and_a_living_ones_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let [dead, living] =
            [".hein-dead.part", ".hein-living.part"].map(|it| folder.path().join(it));
        std::fs::write(&dead, "half").unwrap();
        let writer = File::create(&living).unwrap();
        writer.lock().unwrap();
        write_whole(&folder.path().join("out.txt"), b"whole").unwrap();
        assert!(!dead.exists() && living.exists());
    }

    #[test]
    fn a_failure_names_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let error = write_whole(&folder.path().join("missing/out.txt"), b"").unwrap_err();
        assert!(error.to_string().contains("out.txt"), "{error}");
    }
}
