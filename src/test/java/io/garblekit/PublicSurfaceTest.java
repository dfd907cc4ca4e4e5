package io.garblekit;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.garblekit.annotation.Internal;
import io.garblekit.protocol.BucketedProtocol;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The API is whatever is public or protected, and not {@link Internal}. Once released, a line of its list may never go. */
class PublicSurfaceTest {
    private static final Path LISTED = Path.of("src/test/resources/public-api.txt");
    private static final Path FOUND = Path.of("target/public-api.txt");

    private static final List<Class<?>> TYPES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages("io.garblekit").stream()
                    .<Class<?>>map(JavaClass::reflect)
                    .toList();

    @Test
    void theApiIsWhatIsListed() throws IOException {
        List<String> found = signatures()
                .map(line -> line.replace("io.garblekit.", "").replaceAll("\\bjava(\\.[a-z]+)+\\.", ""))
                .toList();
        Files.write(FOUND, found);
        assertThat(found)
                .as("to add to the API, copy %s to %s", FOUND, LISTED)
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(LISTED));
    }

    @Test
    void itNamesNoTypeThatUsersCannotRelyOn() {
        List<String> hidden =
                TYPES.stream().filter(type -> !isApi(type)).map(Class::getName).toList();
        Pattern name = Pattern.compile("io\\.garblekit[\\w.$]+");
        assertThat(signatures())
                .noneMatch(line -> name.matcher(line).results().anyMatch(used -> hidden.contains(used.group())));
    }

    private static Stream<String> signatures() {
        return TYPES.stream()
                .filter(PublicSurfaceTest::isApi)
                .sorted((a, b) -> a.getName().compareTo(b.getName()))
                .flatMap(type -> Stream.concat(Stream.of(type.getName()), membersOf(type)));
    }

    private static Stream<String> membersOf(Class<?> type) {
        return Stream.<Member[]>of(type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields())
                .flatMap(Stream::of)
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .filter(member ->
                        !((AnnotatedElement) member).isAnnotationPresent(Internal.class) && !overridesInternal(member))
                .filter(member -> !List.of("toString", "hashCode", "equals").contains(member.getName()))
                .map(member -> member instanceof Field field
                        ? field.toGenericString()
                        : ((Executable) member).toGenericString())
                .map(line -> "  " + line.replaceAll("\\b(public|final|synchronized|default) ", ""))
                .sorted();
    }

    private static boolean overridesInternal(Member member) {
        Class<?> owner = member.getDeclaringClass();
        return Stream.of(ProtocolDescriptor.class, BucketedProtocol.class)
                .filter(parent -> parent != owner && parent.isAssignableFrom(owner))
                .flatMap(parent -> Stream.of(parent.getDeclaredMethods()))
                .filter(method -> !isApi(method.getDeclaringClass()) || method.isAnnotationPresent(Internal.class))
                .filter(method -> Stream.of(Protocol.class.getMethods())
                        .noneMatch(api -> api.getName().equals(method.getName())))
                .anyMatch(method -> method.getName().equals(member.getName()));
    }

    private static boolean isApi(Class<?> type) {
        return isVisible(type.getModifiers())
                && !type.isAnnotationPresent(Internal.class)
                && !type.getPackage().isAnnotationPresent(Internal.class)
                && (type.getEnclosingClass() == null || isApi(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
