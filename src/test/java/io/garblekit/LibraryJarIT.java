package io.garblekit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.garblekit.annotation.Internal;
import io.garblekit.testing.Application;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Processes;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The packaged library, with only the dependencies that an application inherits. */
class LibraryJarIT {
    private static final String AES_OF_ZEROS = HexFormat.of().formatHex(Fixtures.jdkAes(new byte[16], new byte[16]));
    private static final Pattern INHERITED = Pattern.compile(
            "(netty-(handler|common|buffer|transport|transport-native-unix-common|resolver|codec|codec-base)|bc(prov|pkix|util)-jdk18on|commons-io|slf4j-api|jspecify)-\\d.*");
    private static final Path JAR = Outcome.of(() -> Path.of(Job.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()))
            .get();

    @TempDir
    Path folder;

    @RegisterExtension
    final Processes processes = new Processes();

    /** This one, and the others that are installed beside it. */
    static List<Path> javas() throws IOException {
        List<Path> javas = new ArrayList<>();
        for (Path home :
                Fixtures.filesIn(Path.of(System.getProperty("java.home")).getParent(), "")) {
            Path release = home.resolve("release");
            if (Files.exists(release)
                    && Pattern.compile("JAVA_VERSION=\"(1[7-9]|[2-9]\\d)")
                            .matcher(Files.readString(release))
                            .find()) {
                javas.add(home.resolve("bin/java").toRealPath());
            }
        }
        return javas.stream().distinct().toList();
    }

    @ParameterizedTest
    @MethodSource("javas")
    void onEveryJavaItLoadsAndClosingLeavesNothingBehind(Path java) throws IOException {
        Fixtures.assumeNative();
        // Netty's usual allocator keeps a few megabytes for the whole JVM, which would hide ours.
        assertThat(runTenant(java, "--enable-native-access=ALL-UNNAMED", "-Dio.netty.allocator.type=unpooled"))
                .satisfiesExactly(
                        work -> assertThat(work).startsWith("native-").endsWith(AES_OF_ZEROS),
                        threads -> assertThat(threads).isEqualTo("threads []"),
                        memory -> assertThat(memory).startsWith("megabytes 0 "));
    }

    @Test
    void aModuleThatRequiresItNeedsNoFurtherFlag() throws IOException {
        Fixtures.assumeNative();
        Path descriptor = Files.writeString(
                folder.resolve("module-info.java"),
                "module tenant { requires io.garblekit; requires java.management; }");
        Path classes = folder.resolve("classes");
        String source = "src/test/java/" + Application.class.getName().replace('.', '/') + ".java";
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-p",
                                joined(library()),
                                "-d",
                                classes.toString(),
                                descriptor.toString(),
                                source))
                .isZero();
        Processes.Running tenant = processes.start(
                Map.of(),
                List.of(
                        thisJava().toString(),
                        Processes.QUICK_START,
                        "-p",
                        classes + File.pathSeparator + joined(library()),
                        "-m",
                        "tenant/" + Application.class.getName(),
                        folder.resolve("work").toString()));
        assertThat(tenant.status()).as(tenant.err()).isZero();
        assertThat(tenant.out()).startsWith("native-").contains(AES_OF_ZEROS);
    }

    @Test
    void theModuleExportsEveryPackage() {
        ModuleDescriptor module =
                ModuleFinder.of(JAR).find("io.garblekit").orElseThrow().descriptor();
        assertThat(module.exports())
                .map(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrderElementsOf(module.packages());
    }

    @ParameterizedTest
    @MethodSource("javas")
    void whereNativeCodeIsDeniedTheAdviceNamesTheFlag(Path java) throws IOException {
        Fixtures.assumeNative();
        String deny = "--illegal-native-access=deny";
        assumeTrue(
                processes
                                .start(Map.of(), List.of(java.toString(), deny, "-version"))
                                .status()
                        == 0,
                "needs Java 24");
        Processes.Running doctor = processes.start(
                Map.of(),
                List.of(
                        java.toString(),
                        deny,
                        "-cp",
                        JAR.resolveSibling("garblekit-runner.jar").toString(),
                        "io.garblekit.cli.Main",
                        "doctor"));
        assertThat(doctor.status()).as(doctor.err()).isZero();
        assertThat(doctor.out())
                .contains("portable", deny, "--enable-native-access=ALL-UNNAMED")
                .doesNotContain("noexec");
    }

    @Test
    void itHoldsNoClassOfTheRunnerOrTheBenchmarks() throws IOException {
        assertThat(packagesIn(".jar", "/package-info.class"))
                .contains("io.garblekit.engine", "io.garblekit.config")
                .doesNotContain("io.garblekit.cli", "io.garblekit.bench", "io.garblekit.program");
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.stream().map(entry -> entry.getName()))
                    .noneMatch(name -> name.matches("[^$]*(Command|Benchmark)s?\\.class"));
        }
    }

    @Test
    void aNoexecTemporaryFolderFallsBackUnlessAnotherIsNamed() throws IOException {
        assumeTrue(OS.LINUX.isCurrentOs());
        Fixtures.assumeNative();
        Optional<Path> mount = Files.readAllLines(Path.of("/proc/mounts")).stream()
                .filter(line -> line.contains(" tmpfs ") && line.contains("noexec"))
                .map(line -> Path.of(line.split(" ", -1)[1]))
                .filter(Files::isWritable)
                .findFirst();
        assumeTrue(mount.isPresent(), "needs a folder that is mounted noexec");
        String noexec = "-Djava.io.tmpdir=" + mount.orElseThrow();
        assertThat(runTenant(thisJava(), noexec).get(0)).isEqualTo("portable " + AES_OF_ZEROS);
        assertThat(runTenant(thisJava(), noexec, "-Dgarblekit.tmpdir=" + JAR.getParent())
                        .get(0))
                .startsWith("native-");
    }

    @Test
    void twoClassLoadersWorkAtOnce() throws Exception {
        Fixtures.assumeNative();
        try (URLClassLoader first = newLoader();
                URLClassLoader second = newLoader()) {
            Both<Object, Object> run = Both.run(
                    () -> call(first, "work", folder.resolve("1")), () -> call(second, "work", folder.resolve("2")));
            assertThat(List.of(run.first().get(), run.second().get()))
                    .allMatch(work -> work.toString().matches("native-\\w+ " + AES_OF_ZEROS));
        }
    }

    @Test
    void anotherClassLoaderNeitherGetsAStoreNorBreaksItsLock() throws Exception {
        Path store = folder.resolve("store");
        AutoCloseable held = Application.openStore(store);
        try (held;
                URLClassLoader other = newLoader()) {
            assertThatThrownBy(() -> call(other, "openStore", store)).cause().hasMessageContaining("is locked");
            Files.writeString(folder.resolve("key"), "00".repeat(32));
            Processes.Running stranger =
                    processes.launch("", "store adopt --store " + store + " --store-key " + folder.resolve("key"));
            assertThat(stranger.status()).isEqualTo(5);
            assertThat(stranger.err()).contains("is locked");
        }
    }

    @Test
    void theNativeLibraryNeedsNoNewerGlibcThanRhel8AndNoCppRuntime() throws IOException {
        assumeTrue(OS.LINUX.isCurrentOs() && System.getProperty("os.arch").equals("amd64"));
        try (InputStream library = Job.class.getResourceAsStream("kernel/jni/linux-x86_64/libgarblekit.so")) {
            String text = new String(library.readAllBytes(), ISO_8859_1);
            assertThat(Pattern.compile("GLIBC_2\\.(\\d+)")
                            .matcher(text)
                            .results()
                            .map(version -> Integer.parseInt(version.group(1))))
                    .isNotEmpty()
                    .allMatch(minor -> minor <= 28);
            assertThat(List.of("libstdc++", "libgcc_s", "GLIBC_ABI_")).noneMatch(text::contains);
        }
    }

    @Test
    void theJavadocListsAsApiExactlyThePackagesThatAreNotMarkedInternal() throws Exception {
        List<String> api = new ArrayList<>();
        for (String name : packagesIn("-sources.jar", "/package-info.java")) {
            if (!Class.forName(name + ".package-info").isAnnotationPresent(Internal.class)) {
                api.add(name);
            }
        }
        try (JarFile jar = new JarFile(JAR.toString().replaceFirst("\\.jar$", "-javadoc.jar"))) {
            String overview =
                    new String(jar.getInputStream(jar.getEntry("index.html")).readAllBytes(), UTF_8);
            assertThat(Pattern.compile("table-tab1\"><a href=[^>]*>([\\w.]+)<")
                            .matcher(overview)
                            .results()
                            .map(link -> link.group(1)))
                    .contains("io.garblekit")
                    .containsExactlyInAnyOrderElementsOf(api);
        }
    }

    private static List<String> packagesIn(String jarEnding, String fileEnding) throws IOException {
        try (JarFile jar = new JarFile(JAR.toString().replaceFirst("\\.jar$", jarEnding))) {
            return jar.stream()
                    .map(entry -> entry.getName())
                    .filter(name -> name.endsWith(fileEnding))
                    .map(name -> name.replace("io.garblekit/", "")
                            .replace(fileEnding, "")
                            .replace('/', '.'))
                    .toList();
        }
    }

    private List<String> runTenant(Path java, String... options) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(java.toString(), Processes.QUICK_START, "-cp", joined(withTenant())));
        command.addAll(List.of(options));
        command.addAll(List.of(
                Application.class.getName(),
                Files.createTempDirectory(folder, "tenant").toString()));
        Processes.Running tenant = processes.start(Map.of(), command);
        assertThat(tenant.status()).as(tenant.err()).isZero();
        return tenant.out().lines().toList();
    }

    private static Object call(ClassLoader loader, String method, Path argument) throws Exception {
        return loader.loadClass(Application.class.getName())
                .getMethod(method, Path.class)
                .invoke(null, argument);
    }

    private static URLClassLoader newLoader() {
        URL[] urls = withTenant().stream()
                .map(path -> Outcome.of(path.toUri()::toURL).get())
                .toArray(URL[]::new);
        return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
    }

    private static List<Path> library() {
        return Stream.concat(
                        Stream.of(JAR),
                        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                                .map(Path::of)
                                .filter(path -> INHERITED
                                        .matcher(String.valueOf(path.getFileName()))
                                        .matches()))
                .toList();
    }

    private static List<Path> withTenant() {
        return Stream.concat(Stream.of(JAR.resolveSibling("test-classes")), library().stream())
                .toList();
    }

    private static String joined(List<Path> paths) {
        return paths.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    private static Path thisJava() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }
}
