package io.garblekit.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.testing.Coins;
import org.junit.jupiter.api.Test;

class PagesTest {
    private final Buffer secret = new Coins(1).buffer(1000);
    private final Pages pages = new Pages(new BufferPool(), Frame.MAX_BYTES);

    @Test
    void allThatAPageHasEverHeldIsWiped() {
        Pages.Page page = pages.take();
        page.bytes.put(0, secret.toArray());
        page.spend(secret.size());
        assertThat(pages.take()).isSameAs(page);
        page.spend(10);
        pages.wipeSpent();
        assertThat(page.bytes.toArray()).containsOnly(0);
    }

    @Test
    void aPageThatIsStillLeavingIsWipedWhenItComesBack() {
        Pages.Page page = pages.take();
        page.bytes.put(0, secret.toArray());
        pages.wipeSpent();
        page.spend(secret.size());
        assertThat(page.bytes.toArray()).containsOnly(0);
    }

    @Test
    void theEndWipesWhatIsSpentAndWhatIsSpentLater() {
        Pages.Page early = pages.take();
        Pages.Page late = pages.take();
        early.bytes.put(0, secret.toArray());
        late.bytes.put(0, secret.toArray());
        early.spend(secret.size());
        pages.retire();
        assertThat(early.bytes.toArray()).containsOnly(0);
        late.spend(secret.size());
        assertThat(late.bytes.toArray()).containsOnly(0);
    }

    @Test
    void aSharedPageIsWipedOnlyWhenItsLastHolderHasSpentIt() {
        Pages.Page page = pages.take();
        page.bytes.put(0, secret.toArray());
        page.share();
        pages.retire();
        page.spend(secret.size());
        assertThat(page.bytes.slice(0, secret.size()).toArray()).isEqualTo(secret.toArray());
        page.spend(1);
        assertThat(page.bytes.toArray()).containsOnly(0);
    }
}
