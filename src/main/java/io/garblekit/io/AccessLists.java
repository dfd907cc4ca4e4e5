package io.garblekit.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps files to their owner on Windows, which would otherwise copy the parent folder's access list. */
final class AccessLists {
    private record Initial(String name, List<AclEntry> value) implements FileAttribute<List<AclEntry>> {}

    private AccessLists() {}

    /** The list is there from the start, since a handle that another user opened early would keep its rights. */
    static void createFile(Path file) throws IOException {
        Optional<UserPrincipal> user =
                file.getFileSystem().supportedFileAttributeViews().contains("acl") ? userOf(file) : Optional.empty();
        if (user.isPresent()) {
            Files.createFile(file, new Initial("acl:acl", allowing(user.stream())));
        } else {
            Files.createFile(file);
        }
        leaveToOwner(file);
    }

    /** What an elevated process makes is owned by all administrators, so its user is named as well. */
    static void leaveToOwner(Path file, AclEntryFlag... flags) throws IOException {
        AclFileAttributeView access = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (access != null) {
            access.setAcl(allowing(Stream.concat(Stream.of(access.getOwner()), userOf(file).stream()), flags));
        }
    }

    private static List<AclEntry> allowing(Stream<UserPrincipal> users, AclEntryFlag... flags) {
        return users.distinct()
                .map(user -> AclEntry.newBuilder()
                        .setType(AclEntryType.ALLOW)
                        .setPrincipal(user)
                        .setPermissions(AclEntryPermission.values())
                        .setFlags(flags)
                        .build())
                .toList();
    }

    private static Optional<UserPrincipal> userOf(Path file) throws IOException {
        try {
            return Optional.of(file.getFileSystem()
                    .getUserPrincipalLookupService()
                    .lookupPrincipalByName(System.getProperty("user.name")));
        } catch (UserPrincipalNotFoundException ofAService) {
            return Optional.empty();
        }
    }
}
