package example.shop;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.channel.Network;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PeerIdentity;
import io.garblekit.channel.tls.PemFiles;
import io.garblekit.channel.tls.Reloading;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.service.Pool;
import io.garblekit.service.PoolSizes;
import io.garblekit.service.monitor.Meters;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Spring closes a bean before those that it was made from, so the pool drains while its network and store are still open. */
@SpringBootApplication
@EnableConfigurationProperties(ShopSettings.class)
public class ShopApplication {
    static final Job JOB = Job.builder()
            .circuit(Circuits.aes128())
            .parties("bank", "shop")
            .input("key", "bank")
            .input("block", "shop")
            .output("ciphertext", "shop")
            .build();

    public static void main(String[] arguments) {
        SpringApplication.run(ShopApplication.class, arguments);
    }

    @Bean
    Store store(ShopSettings settings) {
        return Store.openOrCreate(
                settings.store().toPath(), StoreKey.read(settings.storeKey().toPath()));
    }

    /** Renewed certificates are taken up without a restart. */
    @Bean
    Network network(ShopSettings settings) {
        Path key = settings.key().toPath();
        Path own = settings.certificate().toPath();
        Path banks = settings.bankCertificate().toPath();
        return NettyNetwork.builder("shop")
                .tls(Reloading.of(() -> Credentials.read(key, own), List.of(key, own)))
                .dial(
                        "bank",
                        InetSocketAddress.createUnresolved(settings.bankHost(), settings.bankPort()),
                        Reloading.of(() -> PeerIdentity.pinned(PemFiles.readCertificates(banks)), List.of(banks)))
                .start();
    }

    @Bean
    Pool pool(Network network, Store store) {
        return Pool.builder(JOB, "shop", network, PartyOptions.defaults().withStore(store))
                .sizes(new PoolSizes(16, 64, 32, 256))
                .start();
    }

    @Bean
    MeterBinder poolMeters(Pool pool) {
        return Meters.of(pool);
    }

    @Bean
    MeterBinder storeMeters(Store store) {
        return Meters.of(store, List.of("bank"));
    }

    /** Actuator's readiness then follows the pool. Liveness does not, since a restart cannot bring the bank back. */
    @Bean
    ApplicationAvailabilityBean availability(Pool pool) {
        return new ApplicationAvailabilityBean() {
            @Override
            public ReadinessState getReadinessState() {
                return pool.isReady() ? super.getReadinessState() : ReadinessState.REFUSING_TRAFFIC;
            }
        };
    }
}
