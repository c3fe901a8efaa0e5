use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::FileError;

/// Writes a hidden file beside `path` and renames it, so that no reader sees a part of it.
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    let write = || {
        let Some((mut part, target)) = begin(path)? else {
            return std::fs::write(path, contents);
        };
        part.as_file_mut().write_all(contents)?;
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
    // Opened by hand, because tempfile's own files are private to their owner.
    let part = tempfile::Builder::new()
        .prefix(".hein-")
        .suffix(".part")
        .make_in(folder.unwrap_or(Path::new(".")), |name| std::fs::File::create_new(name))?;
    if let Some(permissions) = permissions {
        // Some file systems have no permissions, which is no reason to stop.
        let _ = part.as_file().set_permissions(permissions);
    }
    Ok(Some((part, target)))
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
    fn a_failure_names_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let error = write_whole(&folder.path().join("missing/out.txt"), b"").unwrap_err();
        assert!(error.to_string().contains("out.txt"), "{error}");
    }
}
