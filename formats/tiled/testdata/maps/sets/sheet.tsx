<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="sheet" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="6" columns="3">
 <image source="sheet.png" width="30" height="20"/>
 <tile id="1" type="wall">
  <properties>
   <property name="cost" type="int" value="3"/>
   <property name="solid" type="bool" value="true"/>
   <property name="sound" type="file" value="thud.wav"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="2" width="6" height="5"/>
  </objectgroup>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="100"/>
   <frame tileid="0" duration="250"/>
  </animation>
 </tile>
</tileset>
