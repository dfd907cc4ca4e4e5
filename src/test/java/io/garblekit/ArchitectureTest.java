package io.garblekit;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "io.garblekit";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT);

    /** From the top; the empty name is the root package. */
    private static final List<Set<String>> LAYERS = List.of(
            Set.of("cli", "csv", "config"),
            Set.of("service"),
            Set.of(""),
            Set.of("store"),
            Set.of("protocol"),
            Set.of("ot", "commitment", "cointoss", "psi", "cutandchoose"),
            Set.of("garbling"),
            Set.of("primitive"),
            Set.of(
                    "backend",
                    "preprocessing",
                    "circuit",
                    "channel",
                    "kernel",
                    "memory",
                    "security",
                    "concurrent",
                    "annotation"));

    @Test
    void importsPointDown() {
        List<String> upward = CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                .filter(use -> layerOf(use.getTargetClass()) < layerOf(use.getOriginClass()))
                .map(use -> use.getDescription())
                .toList();
        assertThat(upward).isEmpty();
        slices().matching(ROOT + ".(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noProtocolImportsAnother() {
        slices().matching(ROOT + ".protocol.(*)")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(alwaysTrue(), resideInAPackage("..protocol.buckets"))
                .check(CLASSES);
    }

    @Test
    void librariesStayWhereTheyBelong() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..channel.netty", "..service.http")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.netty..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideOutsideOfPackages("..cli", "..csv", "..config", "..service.credentials")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("picocli..", "org.tomlj..", "org.apache.commons..", "com.google.gson..")
                .check(CLASSES);
    }

    /** What the Maven dependency does not bring along. */
    @Test
    void serverPoolAndClientNeedNoOptionalLibrary() {
        noClasses()
                .that()
                .resideInAPackage("io.garblekit.service")
                .or()
                .haveNameMatching(".*\\.Credential(Client|ServiceException).*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.micrometer..", "com.google.gson..", "..service.http", "..service.monitor")
                .check(CLASSES);
    }

    @Test
    void onlyTheBridgeDeclaresNativeMethods() {
        noMethods()
                .that()
                .areDeclaredInClassesThat()
                .resideOutsideOfPackage("..kernel.jni")
                .should()
                .haveModifier(JavaModifier.NATIVE)
                .check(CLASSES);
    }

    private static int layerOf(JavaClass type) {
        String name = type.getPackageName().substring(ROOT.length()).replaceFirst("^\\.(\\w+).*", "$1");
        return IntStream.range(0, LAYERS.size())
                .filter(layer -> LAYERS.get(layer).contains(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("give the package " + name + " a layer"));
    }
}
