package example.shop;

import java.io.File;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The properties that start with "shop". */
@ConfigurationProperties("shop")
record ShopSettings(
        String bankHost, int bankPort, File bankCertificate, File certificate, File key, File store, File storeKey) {}
